/* The words after the command's name, read by the option table. */
#include "options.h"
#include "spelling.h"
#include "terminal/console.h"
#include "terminal/table.h"
#include "views/metric.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* What getopt_long returns for an operand, and for the first option that has no letter. */
enum { OPERAND = 1, FIRST_LONG_CODE = 256 };

static int code_of(option_id id)
{
    return option_table[id].letter ? option_table[id].letter : FIRST_LONG_CODE + (int)id;
}

/* OPTION_COUNT if there is none. */
static option_id id_of(int code)
{
    option_id id = 0;
    while (id < OPTION_COUNT && code_of(id) != code)
        id++;
    return id;
}

static void append(text_list *list, const char *text)
{
    list->items = allocated(reallocarray(list->items, list->count + 1, sizeof *list->items));
    list->items[list->count++] = text;
}

/* Reads digits and moves past them. strtoull alone would accept a sign. */
static bool read_number(const char **text, uint64_t lowest, uint64_t highest, uint64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return !errno && *number >= lowest && *number <= highest;
}

static fsp_status store_number(const option_entry *entry, const char *text, void *field)
{
    uint64_t number, highest = entry->kind == VALUE_SEED ? UINT64_MAX : INT_MAX;
    const char *rest = text;
    if (!read_number(&rest, entry->lowest, highest, &number) || *rest)
        return fail(FSP_ERROR_USAGE, "--%s takes a whole number from %zu to %ju, not '%s'",
                    entry->name, entry->lowest, (uintmax_t)highest, text);
    if (entry->kind == VALUE_SEED)
        *(uint64_t *)field = number;
    else
        *(size_t *)field = number;
    return FSP_OK;
}

static fsp_status store_size(const option_entry *entry, const char *text, image_size *size)
{
    uint64_t width, height;
    const char *rest = text;
    if (!read_number(&rest, 1, INT_MAX, &width) || tolower((unsigned char)*rest++) != 'x' ||
        !read_number(&rest, 1, INT_MAX, &height) || *rest)
        return fail(FSP_ERROR_USAGE, "--%s takes a width and a height, such as 32x32, not '%s'",
                    entry->name, text);
    *size = (image_size){width, height};
    return FSP_OK;
}

static fsp_status store_rate(const option_entry *entry, const char *text, double *rate)
{
    char *end;
    *rate = strtod(text, &end);
    end += strspn(end, " ");
    bool percent = *end == '%';
    *rate /= percent ? 100 : 1;
    if (end[percent] || !(*rate > 0 && *rate <= 1))
        return fail(FSP_ERROR_USAGE,
                    "--%s takes a share above 0 and up to 100%%, such as 0.01 or 1%%, not '%s'",
                    entry->name, text);
    return FSP_OK;
}

static fsp_status store_score(const option_entry *entry, const char *text, double *score)
{
    char *end;
    *score = strtod(text, &end);
    if (*end || !(*score > 0 && *score <= 100))
        return fail(FSP_ERROR_USAGE, "--%s takes a score above 0, such as 0.3, not '%s'",
                    entry->name, text);
    return FSP_OK;
}

static void *field_of(const option_entry *entry, arguments *parsed)
{
    return (char *)parsed + entry->field;
}

static fsp_status store(const option_entry *entry, const char *text, arguments *parsed)
{
    void *field = field_of(entry, parsed);
    if (entry->kind != VALUE_NONE && !*text)
        return fail(FSP_ERROR_USAGE, "the value of --%s is empty", entry->name);
    switch (entry->kind) {
    case VALUE_NONE:
        *(bool *)field = true;
        break;
    case VALUE_TEXT:
        *(const char **)field = text;
        break;
    case VALUE_LIST:
        append(field, text);
        break;
    case VALUE_COUNT:
    case VALUE_SEED:
        return store_number(entry, text, field);
    case VALUE_RATE:
        return store_rate(entry, text, field);
    case VALUE_SCORE:
        return store_score(entry, text, field);
    case VALUE_SIZE:
        return store_size(entry, text, field);
    }
    return FSP_OK;
}

static fsp_status refuse_unknown(const command *chosen, const char *word)
{
    const char *name = word + strspn(word, "-");
    spelling guess = spelling_of(name, strcspn(name, "="));
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (chosen->takes & OPTION_BIT(id))
            spelling_consider(&guess, option_table[id].name);
    if (guess.nearest)
        return fail(FSP_ERROR_USAGE, "unknown option '%s'; did you mean --%s?", word,
                    guess.nearest);
    return fail(FSP_ERROR_USAGE, "unknown option '%s'", word);
}

/* Acts on what getopt_long made of `word`, and adds the option to those `given`. */
static fsp_status take(const command *chosen, int code, const char *word, uint64_t *given,
                       arguments *parsed)
{
    if (code == OPERAND) {
        append(&parsed->operands, word);
        return FSP_OK;
    }
    option_id id = id_of(code == '?' || code == ':' ? optopt : code);
    if (id == OPTION_COUNT)
        return refuse_unknown(chosen, word);
    const option_entry *entry = &option_table[id];
    if (!(chosen->takes & OPTION_BIT(id)))
        return fail(FSP_ERROR_USAGE, "--%s does not apply to %s", entry->name, chosen->name);
    if (code == ':')
        return fail(FSP_ERROR_USAGE, "--%s needs a value: %s", entry->name, entry->value);
    if (code == '?')
        return fail(FSP_ERROR_USAGE, "--%s takes no value", entry->name);
    if (*given & chosen->once & OPTION_BIT(id))
        return fail(FSP_ERROR_USAGE, "%s takes one --%s", chosen->name, entry->name);
    *given |= OPTION_BIT(id);
    return store(entry, optarg, parsed);
}

static fsp_status check_complete(const command *chosen, uint64_t given, const text_list *operands)
{
    if (operands->count > chosen->most_operands)
        return fail(FSP_ERROR_USAGE, "unexpected argument '%s'; quote a pipeline or a glob",
                    operands->items[chosen->most_operands]);
    if (operands->count < chosen->fewest_operands)
        return fail(FSP_ERROR_USAGE, "an argument is missing: facespace %s %s", chosen->name,
                    chosen->synopsis);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (chosen->needs & ~given & OPTION_BIT(id))
            return fail(FSP_ERROR_USAGE, "--%s is missing: facespace %s %s", option_table[id].name,
                        chosen->name, chosen->synopsis);
    return FSP_OK;
}

/* The library would refuse these too, but only after the data has been read. */
static fsp_status check_search(const fsp_search_options *search)
{
    const char *weight = search->class_weight;
    if (search->metric && !metric_style_named(search->metric))
        return fail(FSP_ERROR_USAGE,
                    "there is no metric '%s'; use accuracy, balanced, auc or log-loss",
                    search->metric);
    if (weight && strcmp(weight, "balanced") != 0 && strcmp(weight, "none") != 0)
        return fail(FSP_ERROR_USAGE, "--class-weight takes balanced or none, not '%s'", weight);
    return FSP_OK;
}

static void fill_getopt_tables(struct option *names, char *letters)
{
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const option_entry *entry = &option_table[id];
        bool has_value = entry->kind != VALUE_NONE;
        names[id] = (struct option){entry->name, has_value, NULL, code_of(id)};
        if (entry->letter)
            *letters++ = entry->letter;
        if (entry->letter && has_value)
            *letters++ = ':';
    }
}

fsp_status arguments_parse(const command *chosen, int count, char **words, arguments *parsed)
{
    struct option names[OPTION_COUNT + 1] = {0};
    char letters[2 * OPTION_COUNT + 3] = "-:"; /* operands in order, and no messages of getopt's */
    fill_getopt_tables(names, letters + strlen(letters));

    uint64_t given = 0;
    for (int at = optind, code; (code = getopt_long(count, words, letters, names, NULL)) != -1;
         at = optind)
        TRY(take(chosen, code, words[at], &given, parsed));
    for (int at = optind; at < count; at++) /* after "--" */
        append(&parsed->operands, words[at]);
    if (parsed->help)
        return FSP_OK;
    TRY(check_complete(chosen, given, &parsed->operands));
    TRY(check_search(&parsed->search));
    if (parsed->format && parsed->json)
        return fail(FSP_ERROR_USAGE, "give --format or --json, not both");
    return parsed->format ? table_choose_format(parsed->format) : FSP_OK;
}

void arguments_free(arguments *parsed)
{
    free(parsed->operands.items);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (option_table[id].kind == VALUE_LIST)
            free(((text_list *)field_of(&option_table[id], parsed))->items);
}
