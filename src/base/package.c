#include "base/package.h"

#include "base/text.h"

#include <dlfcn.h>
#include <string.h>

/* cmake/python.cmake gives the library's file a name that starts like this. */
static const char packaged_file[] = "/facespace/_native.";

fsp_status package_path(fsp_run *run, const char *name, const char **path)
{
    *path = NULL;
    Dl_info self;
    const char *found = dladdr(packaged_file, &self) ? strstr(self.dli_fname, packaged_file) : NULL;
    if (found)
        TRY_TEXT(run, *path, "%.*s/facespace/%s", (int)(found - self.dli_fname), self.dli_fname,
                 name);
    return FSP_OK;
}
