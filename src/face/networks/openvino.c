#include "face/networks/openvino.h"

#include "base/package.h"
#include "base/text.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* Where pip can put OpenVINO for a command or a library that was installed without Python. */
#define SYSTEM_FOLDER "/usr/local/lib/facespace"

static const char library_name[] = "libopenvino_c.so";
static const char remedy_in_package[] = "run `pip install openvino==" OPENVINO_VERSION "`";
static const char remedy_elsewhere[] =
    "run `sudo pip install --no-deps --target " SYSTEM_FOLDER " openvino==" OPENVINO_VERSION
    "`, or choose another FOLDER and set FACESPACE_OPENVINO to FOLDER/openvino/libs";

#ifdef __SANITIZE_ADDRESS__
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);

/* Or OpenVINO's threading library calls dlopen in a way that AddressSanitizer forbids. */
__attribute__((constructor)) static void allow_sanitizers(void)
{
    setenv("TBB_ENABLE_SANITIZERS", "1", false);
}

/* With the whole of its wheel, OpenVINO pins threads to cores, and never frees its records of that.
 * A tensor or a network that we fail to free comes from elsewhere, and is still reported. */
FSP_API const char *__lsan_default_suppressions(void)
{
    return "leak:libtbb\nleak:CPUStreamsExecutor\n";
}

FSP_API const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
#endif

static void close_folder(void *folder)
{
    closedir(folder);
}

/* The file's name ends with its version. `path` stays NULL if there is none. */
static fsp_status find_in(fsp_run *run, const char *folder, const char **path)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return FSP_OK;
    FSP_TRY(arena_adopt(run, &run->scratch, listing, close_folder));
    for (const struct dirent *entry; !*path && (entry = readdir(listing));)
        if (!strncmp(entry->d_name, library_name, strlen(library_name)))
            TRY_TEXT(run, *path, "%s/%s", folder, entry->d_name);
    return FSP_OK;
}

static fsp_status find_library(fsp_run *run, const char *beside_package, const char *remedy,
                               const char **path)
{
    *path = NULL;
    const char *chosen = secure_getenv("FACESPACE_OPENVINO");
    if (chosen && *chosen) {
        FSP_TRY(find_in(run, chosen, path));
        return *path ? FSP_OK
                     : run_fail(run, FSP_ERROR_FILE,
                                "the networks need OpenVINO, but FACESPACE_OPENVINO is %s, which "
                                "has no %s; %s",
                                chosen, library_name, remedy);
    }
    const char *folders[] = {beside_package, OPENVINO_FOLDER, SYSTEM_FOLDER "/openvino/libs"};
    for (size_t i = 0; !*path && i < sizeof folders / sizeof *folders; i++)
        if (folders[i])
            FSP_TRY(find_in(run, folders[i], path));
    return *path ? FSP_OK
                 : run_fail(run, FSP_ERROR_FILE,
                            "the networks need OpenVINO, which is not installed; %s", remedy);
}

fsp_status openvino_load(fsp_run *run, openvino *functions)
{
    const char *beside_package, *path;
    FSP_TRY(package_path(run, "../openvino/libs", &beside_package));
    const char *remedy = beside_package ? remedy_in_package : remedy_elsewhere;
    FSP_TRY(find_library(run, beside_package, remedy, &path));
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return run_fail(run, FSP_ERROR_FILE, "cannot load OpenVINO: %s; %s", dlerror(), remedy);

    bool complete = true;
#define LOOK_UP(result, name, ...)                                                                 \
    functions->name = dlsym(library, "ov_" #name);                                                 \
    complete &= functions->name != NULL;
    OPENVINO_FUNCTIONS(LOOK_UP)
    if (!complete)
        return run_fail(run, FSP_ERROR_FILE, "%s is too old a version of OpenVINO; %s", path,
                        remedy);
    return FSP_OK;
}
