#include "completion.h"

#include "command.h"
#include "options.h"
#include "views/result.h"

#include <stdio.h>
#include <string.h>

/* The word so far. Its first `kept` bytes stay, and a name follows them. */
typedef struct typed_word {
    const char *text;
    size_t kept;
} typed_word;

static void offer(typed_word word, const char *name, const char *description)
{
    const char *start = word.text + word.kept;
    if (strncmp(name, start, strlen(start)) == 0)
        printf("%.*s%s\t%s\n", (int)word.kept, word.text, name, description);
}

static void offer_commands(typed_word word)
{
    for (const command *const *one = commands; *one; one++)
        offer(word, (*one)->name, (*one)->summary);
    if (word.text[0] == '-') {
        offer(word, "--help", "list the commands");
        offer(word, "--version", "describe the build");
    }
}

static void offer_options(typed_word word, const command *chosen)
{
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        char name[64];
        snprintf(name, sizeof name, "--%s", option_table[id].name);
        if (chosen->takes & OPTION_BIT(id))
            offer(word, name, option_table[id].help);
    }
}

/* From the library's list `key`, whose entries have a name and a `description`. */
static fsp_status offer_described(typed_word word, fsp_status (*describe)(fsp_context *, char **),
                                  const char *key, const char *description)
{
    fsp_context *context = fsp_context_new();
    char *text;
    fsp_status status = context ? describe(context, &text) : FSP_ERROR_MEMORY;
    fsp_context_free(context);
    if (status != FSP_OK)
        return status;
    json_t *result = result_from_text(text), *entry;
    FOR_EACH_AT (entry, result, key)
        offer(word, text_at(entry, "name"), text_at(entry, description));
    json_decref(result);
    return FSP_OK;
}

static fsp_status offer_stages(typed_word word)
{
    for (size_t i = 0; word.text[i]; i++)
        if (word.text[i] == '|' || word.text[i] == ' ')
            word.kept = i + 1;
    return offer_described(word, fsp_stages_describe, "stages", "summary");
}

static bool names_option(const char *word, const option_entry *option)
{
    if (strncmp(word, "--", 2) == 0)
        return strcmp(word + 2, option->name) == 0;
    return word[0] == '-' && word[1] && word[1] == option->letter && !word[2];
}

fsp_status completion_print(int count, char **words)
{
    typed_word word = {.text = count ? words[count - 1] : ""};
    if (count < 2 || (count == 2 && strcmp(words[0], "help") == 0)) {
        offer_commands(word);
        return FSP_OK;
    }
    const command *chosen = command_find(words[0]);
    if (!chosen)
        return FSP_ERROR_USAGE;
    if (word.text[0] == '-')
        offer_options(word, chosen);
    else if (names_option(words[count - 2], &option_table[OPTION_PIPELINE]) ||
             (count == 2 && strcmp(chosen->name, "stages") == 0))
        return offer_stages(word);
    else if (count == 2 && strcmp(chosen->name, "reproduce") == 0)
        return offer_described(word, fsp_experiments_describe, "experiments", "title");
    else if (count == 2 && strcmp(chosen->name, "models") == 0)
        offer(word, "get", "download the networks");
    return FSP_OK;
}
