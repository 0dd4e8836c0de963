#include "io/tables/spellings.h"

#include "base/text.h"
#include "data/conform.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

static bool is_ascii(const char *text)
{
    while (*text && isascii(*text))
        text++;
    return !*text;
}

bool is_utf8(const char *text)
{
    return is_ascii(text) ||
           utf8proc_decompose((const utf8proc_uint8_t *)text, 0, NULL, 0, UTF8PROC_NULLTERM) >= 0;
}

static fsp_status trim(fsp_run *run, const char *text, const char **result)
{
    static const char spaces[] = " \t\r\n";
    *result = text + strspn(text, spaces);
    size_t length = strlen(*result);
    while (length && strchr(spaces, (*result)[length - 1]))
        length--;
    if ((*result)[length])
        TRY_TEXT(run, *result, "%.*s", (int)length, *result);
    return FSP_OK;
}

/* NFKC would make 10² into 102. Such characters go to a private plane, where it leaves them. */
static utf8proc_int32_t shelter_raised(utf8proc_int32_t character, void *unused)
{
    (void)unused;
    enum { PRIVATE_PLANE = 0xF0000, PLANE_SIZE = 0x10000 };
    int type = utf8proc_get_property(character)->decomp_type;
    bool raised = type == UTF8PROC_DECOMP_TYPE_SUPER || type == UTF8PROC_DECOMP_TYPE_SUB ||
                  type == UTF8PROC_DECOMP_TYPE_CIRCLE;
    return raised && character < PLANE_SIZE ? PRIVATE_PLANE + character : character;
}

fsp_status spelling_in_form(fsp_run *run, const char *text, text_form form, const char **result)
{
    static const utf8proc_option_t options[] = {
        [FORM_COMPARED] = UTF8PROC_COMPAT | UTF8PROC_IGNORE,
        [FORM_CASELESS] = UTF8PROC_COMPAT | UTF8PROC_IGNORE | UTF8PROC_CASEFOLD};
    *result = text;
    if (is_ascii(text))
        return trim(run, text, result);
    utf8proc_uint8_t *mapped;
    utf8proc_ssize_t length =
        utf8proc_map_custom((const utf8proc_uint8_t *)text, 0, &mapped,
                            UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | options[form],
                            form == FORM_SHOWN ? NULL : shelter_raised, NULL);
    if (length == UTF8PROC_ERROR_INVALIDUTF8)
        return FSP_OK; /* it equals nothing but itself */
    FSP_TRY(arena_adopt(run, &run->scratch, mapped, free));
    return trim(run, (char *)mapped, result);
}

/* The names that are still open, in the form to compare, and where they stood. */
typedef struct leftovers {
    const char **names;
    int32_t *places;
    size_t count;
} leftovers;

static fsp_status list_leftovers(fsp_run *run, const char *const *names, const int32_t *partners,
                                 size_t count, text_form form, leftovers *left)
{
    left->count = 0;
    TRY_SCRATCH(run, left->names, count);
    TRY_SCRATCH(run, left->places, count);
    for (size_t i = 0; i < count; i++)
        if (partners[i] < 0) {
            FSP_TRY(spelling_in_form(run, names[i], form, &left->names[left->count]));
            left->places[left->count++] = (int32_t)i;
        }
    return FSP_OK;
}

static fsp_status match_leftovers(fsp_run *run, const char *const *wanted, size_t wanted_count,
                                  const char *const *names, size_t count, text_form form,
                                  int32_t *indices)
{
    leftovers sought, offered;
    FSP_TRY(list_leftovers(run, wanted, indices, wanted_count, form, &sought));
    if (!sought.count)
        return FSP_OK;
    int32_t *takers, *found;
    TRY_SCRATCH(run, takers, count);
    memset(takers, -1, count * sizeof *takers);
    for (size_t i = 0; i < wanted_count; i++)
        if (indices[i] >= 0)
            takers[indices[i]] = (int32_t)i;
    FSP_TRY(list_leftovers(run, names, takers, count, form, &offered));
    FSP_TRY(match_names(run, sought.names, sought.count, offered.names, offered.count, &found));
    for (size_t i = 0; i < sought.count; i++)
        if (found[i] >= 0)
            indices[sought.places[i]] = offered.places[found[i]];
    return FSP_OK;
}

fsp_status spellings_match(fsp_run *run, const char *const *wanted, size_t wanted_count,
                           const char *const *names, size_t count, int32_t **indices)
{
    FSP_TRY(match_names(run, wanted, wanted_count, names, count, indices));
    FSP_TRY(match_leftovers(run, wanted, wanted_count, names, count, FORM_COMPARED, *indices));
    return match_leftovers(run, wanted, wanted_count, names, count, FORM_CASELESS, *indices);
}

fsp_status spellings_adopt(fsp_run *run, const char *const *known, size_t known_count, arena *owner,
                           const char *const **names, size_t count)
{
    if (!known || !*names)
        return FSP_OK;
    int32_t *found;
    const char **adopted;
    FSP_TRY(spellings_match(run, *names, count, known, known_count, &found));
    TRY_COPY(run, owner, adopted, *names, count);
    for (size_t i = 0; i < count; i++)
        if (found[i] >= 0 && strcasecmp(adopted[i], known[found[i]]) != 0)
            TRY_POINTER(adopted[i], text_format(run, owner, "%s", known[found[i]]));
    *names = adopted;
    return FSP_OK;
}
