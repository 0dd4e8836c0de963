#include "terminal/markup.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void put_markdown(const char *text)
{
    for (; *text; text++)
        printf("%s%c", strchr("\\|*_`[]<>&~$", *text) ? "\\" : "", *text);
}

/* Needs no package. Braces keep [ and * from the \\ before them, and part the ligatures. */
static const char *const latex_spellings[][2] = {
    {"#", "\\#"},
    {"$", "\\$"},
    {"%", "\\%"},
    {"&", "\\&"},
    {"_", "\\_"},
    {"{", "\\{"},
    {"}", "\\}"},
    {"~", "\\textasciitilde{}"},
    {"^", "\\textasciicircum{}"},
    {"\\", "\\textbackslash{}"},
    {"|", "\\textbar{}"},
    {"<", "\\textless{}"},
    {">", "\\textgreater{}"},
    {"\"", "\\texttt{\"}"},
    {"`", "\\textasciigrave{}"},
    {"[", "{[}"},
    {"*", "{*}"},
    {"±", "$\\pm$"},
};

/* Returns the bytes that it has dealt with. */
static size_t put_latex_character(const char *text)
{
    for (size_t i = 0; i < sizeof latex_spellings / sizeof *latex_spellings; i++) {
        size_t length = strlen(latex_spellings[i][0]);
        if (strncmp(text, latex_spellings[i][0], length) == 0) {
            fputs(latex_spellings[i][1], stdout);
            return length;
        }
    }
    printf("%c%s", *text, strchr("-',", *text) && text[1] == *text ? "{}" : "");
    return 1;
}

void put_latex(const char *text)
{
    while (*text)
        text += put_latex_character(text);
}

static bool is_plain_number(const char *text)
{
    char *end;
    (void)strtod(text, &end);
    return !*end && !text[strspn(text, "+-.0123456789eE")];
}

/* Text that a spreadsheet would take for a formula gets an apostrophe. The rule is that of the
 * library's needs_guard, whose reader drops the apostrophe again: a lone sign is plain text. */
void put_csv(const char *text)
{
    const char *start = text + strspn(text, "' ");
    bool formula = strlen(start) > 1 && strchr("=+-@", *start) && !is_plain_number(text);
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    printf("%s%s", quote, formula ? "'" : "");
    for (; *text; text++)
        printf("%s%c", *text == '"' ? "\"" : "", *text);
    fputs(quote, stdout);
}
