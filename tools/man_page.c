/* Prints the man page, from the tables of commands, options and stages. */
#include "command.h"
#include "options.h"
#include "views/result.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* A request, then text that stays text. */
static void print_after(const char *request, const char *text)
{
    static const char *const escapes[UCHAR_MAX + 1] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['.'] = "\\&."};
    fputs(request, stdout);
    for (; *text; text++) {
        const char *escape = escapes[(unsigned char)*text];
        fputs(escape ? escape : (char[]){*text, 0}, stdout);
    }
}

static void print_command(const command *one)
{
    printf(".SS facespace %s ", one->name);
    print_after("", one->synopsis);
    print_after("\n", one->summary);
    print_after(".\n", one->details);
    printf("\n.PP\nOptions:");
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (one->takes & OPTION_BIT(id))
            print_after("\n\\-\\-", option_table[id].name);
    print_after("\n.PP\n.EX\n", one->examples);
    puts("\n.EE");
}

static void print_option(const option_entry *option)
{
    printf(".TP\n\\fB");
    if (option->letter)
        printf("\\-%c, ", option->letter);
    print_after("\\-\\-", option->name);
    printf("\\fR \\fI%s\\fR\n", option->value ? option->value : "");
    print_after("", option->help);
    putchar('\n');
}

static bool print_stages(void)
{
    fsp_context *context = fsp_context_new();
    char *text;
    bool described = context && fsp_stages_describe(context, &text) == FSP_OK;
    fsp_context_free(context);
    if (!described)
        return false;
    json_t *result = result_from_text(text), *stage;
    FOR_EACH_AT(stage, result, "stages")
    {
        printf(".TP 16\n.B %s\n", text_at(stage, "name"));
        print_after("", text_at(stage, "summary"));
        putchar('\n');
    }
    json_decref(result);
    return true;
}

int main(void)
{
    printf(".TH FACESPACE 1 \"\" \"facespace %s\"\n.nr HY 0\n.nh\n.ad l\n", fsp_version());
    puts(".SH NAME\nfacespace \\- face recognition and supervised dimensionality reduction\n"
         ".SH SYNOPSIS\n.B facespace\nCOMMAND [ARGUMENT]... [OPTION]...\n.br\n"
         ".B facespace\n\\-\\-help | \\-\\-version\n.SH COMMANDS");
    for (const command *const *one = commands; *one; one++)
        print_command(*one);
    puts(".SH OPTIONS");
    for (option_id id = 0; id < OPTION_COUNT; id++)
        print_option(&option_table[id]);
    puts(".SH STAGES\n.B facespace stages NAME\nshows a stage's parameters.");
    if (!print_stages())
        return EXIT_FAILURE;
    puts(".SH ENVIRONMENT\n.TP\n.B FACESPACE_CASCADES\n"
         "The folder of OpenCV's Haar cascades, if it is not where opencv\\-data puts it.\n"
         ".TP\n.B FACESPACE_MODELS\n"
         "The folder of the face networks, in place of ~/.local/share/facespace/models.\n"
         ".TP\n.B FACESPACE_MODELS_MIRROR\n"
         "An address to download them from, in place of their makers'.\n"
         ".SH EXIT STATUS\n0 on success, 2 for a wrong call, and 1 for any other failure.");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
