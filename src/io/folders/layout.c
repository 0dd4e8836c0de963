#include "io/folders/layout.h"

#include <regex.h>

static const char split_part[] =
    "^(train(ing)?|test(ing)?|val(id(ation)?)?|dev|gallery|probes?)([-_ ]?(set|data|images))?$";
static const char album[] =
    "(^|[^0-9])(19|20)[0-9]{2}([01][0-9][0-3][0-9])?([^0-9]|$)|"
    "(^|[^a-z])(album|birthday|camera|christmas|family|holiday|home|misc|party|selfie|session|trip|"
    "vacation|video|wedding|work|day[-_ ]?[0-9]+)s?([^a-z]|$)";

typedef struct label_tally {
    size_t labels, matches;
} label_tally;

static fsp_status tally_labels(fsp_run *run, const file_listing *listing, const char *pattern,
                               label_tally *tally)
{
    regex_t compiled;
    *tally = (label_tally){0};
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return run_fail(run, FSP_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; i < listing->count; i++)
        if (i == 0 || listing->files[i].label != listing->files[i - 1].label) {
            tally->labels++;
            tally->matches += regexec(&compiled, listing->files[i].label, 0, NULL, 0) == 0;
        }
    regfree(&compiled);
    return FSP_OK;
}

fsp_status layout_check(fsp_run *run, const file_listing *listing, const char *path)
{
    const char *first = listing->files[0].label, *last = listing->files[listing->count - 1].label;
    label_tally tally;
    FSP_TRY(tally_labels(run, listing, split_part, &tally));
    if (tally.labels > 1 && tally.matches == tally.labels)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s: '%s' and '%s' are parts of a split, not people; give one of them, and "
                        "to evaluate, another as --test",
                        listing->entered ? listing->entered : path, first, last);
    if (!listing->entered)
        return FSP_OK;
    FSP_TRY(tally_labels(run, listing, album, &tally));
    if (2 * tally.matches >= tally.labels)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s: '%s' and '%s' look like one person's albums; if so, put one photo "
                        "directly in this folder, and if they are people, give this folder itself",
                        listing->entered, first, last);
    run_warn(run,
             "%s: its folders, such as '%s', are taken for people; if they are one person's "
             "albums, put one photo directly in it",
             listing->entered, first);
    return FSP_OK;
}
