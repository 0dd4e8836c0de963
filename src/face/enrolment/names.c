#include "face/enrolment/names.h"

#include "base/text.h"
#include "io/tables/spellings.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_LIST = 500 };

fsp_status name_check(fsp_run *run, const char *name)
{
    const char *plain;
    FSP_TRY(spelling_in_form(run, name, FORM_CASELESS, &plain));
    if (!is_utf8(name) || !*plain)
        return run_fail(run, FSP_ERROR_USAGE, "a name must be UTF-8 text that is not blank");
    if (strcasecmp(plain, "unknown") == 0)
        return run_fail(run, FSP_ERROR_USAGE,
                        "'%s' is the answer for strangers; choose another name. Strangers need no "
                        "photos: rename a folder of that name, or give --exclude",
                        name);
    return FSP_OK;
}

typedef struct spelt_name {
    const char *written, *plain;
} spelt_name;

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const spelt_name *)left)->plain, ((const spelt_name *)right)->plain);
}

fsp_status names_check(fsp_run *run, const fsp_data *data)
{
    spelt_name *names;
    TRY_SCRATCH(run, names, data->classes);
    for (size_t i = 0; i < data->classes; i++) {
        names[i].written = data->class_names[i];
        FSP_TRY(name_check(run, names[i].written));
        FSP_TRY(spelling_in_form(run, names[i].written, FORM_COMPARED, &names[i].plain));
    }
    qsort(names, data->classes, sizeof *names, compare_names);
    for (size_t i = 1; i < data->classes; i++)
        if (compare_names(&names[i - 1], &names[i]) == 0)
            return run_fail(run, FSP_ERROR_DATA,
                            "the names '%s' and '%s' differ only in spaces or in how their letters "
                            "are encoded; put the photos under one, or rename the other",
                            names[i - 1].written, names[i].written);
    return FSP_OK;
}

fsp_status names_refuse_faceless(fsp_run *run, const char *const *names, size_t count,
                                 const char *path)
{
    static const char remedy[] =
        "add a frontal one, or give --detect never if the photos are crops";
    if (count == 0)
        return FSP_OK;
    if (count == 1)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s: no face found in this or any other photo of '%s'; %s", path, *names,
                        remedy);
    text_builder list = text_in(&run->scratch);
    size_t listed = 0;
    for (; listed < count && list.length < LONGEST_LIST; listed++)
        FSP_TRY(text_append(run, &list, "%s'%s'", listed ? ", " : "", names[listed]));
    if (listed < count)
        FSP_TRY(text_append(run, &list, " and %zu more", count - listed));
    return run_fail(run, FSP_ERROR_DATA,
                    "no face found in any photo of %zu people: %s; for each, %s", count,
                    list.characters, remedy);
}
