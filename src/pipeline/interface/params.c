#include "pipeline/interface/params.h"

#include <string.h>
#include <strings.h>

static const char *const flag_words[] = {"false", "true", "no", "yes", "0", "1", NULL};

size_t params_count(const param_table *table)
{
    size_t count = 0;
    while (table && table->entries[count].name)
        count++;
    return count;
}

static fsp_status read_word(fsp_run *run, const param *entry, const char *text, int *index)
{
    bool is_flag = entry->type == PARAM_FLAG;
    const char *const *words = is_flag ? flag_words : entry->choices;
    text_builder listed = text_in(&run->scratch);
    for (*index = 0; words[*index]; ++*index)
        if (strcasecmp(text, words[*index]) == 0)
            return FSP_OK;
    for (size_t i = 0; is_flag ? i < 2 : words[i] != NULL; i++)
        FSP_TRY(text_append(run, &listed, "%s%s", i ? ", " : "", words[i]));
    return run_fail(run, FSP_ERROR_USAGE, "%s cannot be '%s'; the choices are %s", entry->name,
                    text, listed.characters);
}

static fsp_status read_number(fsp_run *run, const param *entry, const char *text, double *number)
{
    const char *end;
    *number = real_parse(text, &end);
    if (end == text || *end || !isfinite(*number))
        return run_fail(run, FSP_ERROR_USAGE, "%s must be a number, not '%s'", entry->name, text);
    if (entry->type == PARAM_COUNT && *number != rint(*number))
        return run_fail(run, FSP_ERROR_USAGE, "%s must be a whole number, not %s", entry->name,
                        text);
    if (*number < entry->min || (entry->above_min && *number == entry->min))
        return run_fail(run, FSP_ERROR_USAGE, "%s must be %s %g, not %s", entry->name,
                        entry->above_min ? "above" : "at least", entry->min, text);
    double max = entry->max ? entry->max : entry->type == PARAM_COUNT ? 1e9 : 1e100;
    if (*number > max)
        return run_fail(run, FSP_ERROR_USAGE, "%s must be at most %g, not %s", entry->name, max,
                        text);
    return FSP_OK;
}

fsp_status param_read(fsp_run *run, const param *entry, const char *text, void *values)
{
    void *place = (char *)values + entry->offset;
    double number;
    int index;
    switch (entry->type) {
    case PARAM_COUNT:
        FSP_TRY(read_number(run, entry, text, &number));
        *(size_t *)place = (size_t)number;
        return FSP_OK;
    case PARAM_FLAG:
        FSP_TRY(read_word(run, entry, text, &index));
        *(bool *)place = index % 2;
        return FSP_OK;
    case PARAM_CHOICE:
        return read_word(run, entry, text, place);
    default:
        return read_number(run, entry, text, place);
    }
}

fsp_status params_read(fsp_run *run, const param_table *table, const char *const *texts,
                       void *values)
{
    size_t count = params_count(table);
    const char *chosen = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!texts[i] || !table->entries[i].exclusive)
            continue;
        if (chosen)
            return run_fail(run, FSP_ERROR_USAGE, "give %s or %s, not both", chosen,
                            table->entries[i].name);
        chosen = table->entries[i].name;
    }
    for (size_t i = 0; i < count; i++) {
        const param *entry = &table->entries[i];
        const char *text =
            texts[i] || (entry->exclusive && chosen) ? texts[i] : entry->default_text;
        if (text)
            FSP_TRY(param_read(run, entry, text, values));
    }
    return FSP_OK;
}

double param_number(const param *entry, const void *values)
{
    const void *place = (const char *)values + entry->offset;
    switch (entry->type) {
    case PARAM_COUNT:
        return (double)*(const size_t *)place;
    case PARAM_FLAG:
        return *(const bool *)place;
    case PARAM_CHOICE:
        return *(const int *)place;
    default:
        return *(const double *)place;
    }
}

fsp_status params_write(fsp_run *run, const param_table *table, const void *values,
                        text_builder *text)
{
    const char *separator = "";
    for (size_t i = 0; i < params_count(table); i++) {
        const param *entry = &table->entries[i];
        double number = param_number(entry, values);
        if (number == 0 && (entry->exclusive || !entry->default_text))
            continue;
        real_text digits = real_format(number);
        const char *value = entry->type == PARAM_FLAG     ? flag_words[number != 0]
                            : entry->type == PARAM_CHOICE ? entry->choices[(int)number]
                                                          : digits.characters;
        FSP_TRY(text_append(run, text, "%s%s=%s", separator, entry->name, value));
        separator = ", ";
    }
    return FSP_OK;
}
