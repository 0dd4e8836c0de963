#include "io/tables/column_names.h"

#include "base/run.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool name_among(const char *name, const char *const *list)
{
    for (; *list; list++) /* it may be asked of every row, and most differ in the first letter */
        if ((*name | 0x20) == (**list | 0x20) && strcasecmp(name, *list) == 0)
            return true;
    return false;
}

bool names_labels(const char *name)
{
    static const char *const usual[] = {"label", "labels",   "class",   "classes", "y", "target",
                                        "gnd",   "category", "outcome", "targets", NULL};
    return name_among(name, usual);
}

bool names_ids(const char *name)
{
    static const char *const usual[] = {"id",           "ids",       "uuid",      "rowid",
                                        "sampleid",     "patientid", "subjectid", "unnamed: 0",
                                        "unnamed: 0.1", NULL};
    if (name_among(name, usual))
        return true;
    size_t length = strlen(name);
    if (length < 3)
        return false;
    const char *ending = name + length - 2;
    bool own_word =
        strchr(" _.-", ending[-1]) || (islower((unsigned char)ending[-1]) && *ending == 'I');
    return (own_word && strcasecmp(ending, "id") == 0) ||
           (strncasecmp(name, "id", 2) == 0 && strchr(" _.-", name[2]));
}

bool names_subjects(const char *name)
{
    static const char *const usual[] = {"patient",     "subject", "subj",
                                        "participant", "donor",   "individual"};
    static const char *const endings[] = {"", "no", "no.", "nr", "num", "number", "code", NULL};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        size_t length = strlen(usual[i]);
        if (strncasecmp(name, usual[i], length) == 0 &&
            (name_among(name + length + strspn(name + length, " _.-"), endings) || names_ids(name)))
            return true;
    }
    return false;
}

bool makes_groups(size_t distinct, size_t rows, size_t classes)
{
    enum { ENOUGH_GROUPS = 10 };
    return distinct > classes && (distinct >= ENOUGH_GROUPS || 2 * distinct > rows);
}

bool names_remarks(const char *name)
{
    static const char *const usual[] = {"note",    "notes",    "remark",      "remarks",
                                        "comment", "comments", "description", NULL};
    return name_among(name, usual);
}

bool csv_heads_names(const char *corner)
{
    static const char *const usual[] = {"",       "gene", "genes",   "geneid", "symbol", "probe",
                                        "entrez", "name", "feature", "sample", NULL};
    return name_among(corner, usual) || names_ids(corner);
}
