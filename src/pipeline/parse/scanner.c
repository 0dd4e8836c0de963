#include "pipeline/parse/scanner.h"

#include <string.h>

static void skip_space(scanner *in)
{
    in->next += strspn(in->next, " \t\r\n");
    in->place = in->next;
}

bool scan_symbol(scanner *in, const char *symbol)
{
    skip_space(in);
    if (strncmp(in->next, symbol, strlen(symbol)) != 0)
        return false;
    in->next += strlen(symbol);
    return true;
}

bool scan_end(scanner *in)
{
    skip_space(in);
    return !*in->next;
}

fsp_status scan_expect(scanner *in, const char *symbol, const char *expected)
{
    return scan_symbol(in, symbol) ? FSP_OK
                                   : run_fail(in->run, FSP_ERROR_USAGE, "expected %s", expected);
}

fsp_status scan_word(scanner *in, const char *expected, const char **word)
{
    bool quoted = scan_symbol(in, "'") || scan_symbol(in, "\"");
    const char *start = in->next;
    while (*in->next && !strchr(" \t\r\n|(){}[],=:'\"", *in->next) &&
           strncmp(in->next, "..", 2) != 0)
        in->next++;
    if (in->next == start)
        return run_fail(in->run, FSP_ERROR_USAGE, "expected %s", expected);
    TRY_POINTER(*word,
                text_format(in->run, &in->run->scratch, "%.*s", (int)(in->next - start), start));
    if (quoted && *in->next != start[-1])
        return run_fail(in->run, FSP_ERROR_USAGE, "this quote is not closed");
    in->next += quoted;
    return FSP_OK;
}

void scan_point(const scanner *in)
{
    enum { BEFORE = 60, SHOWN = 90 };
    const char *start = in->place;
    while (start > in->text && start[-1] != '\n' && in->place - start < BEFORE)
        start--;
    run_set_message(in->run, "%s\n  %.*s\n  %*s^", in->run->message,
                    (int)min_size(strcspn(start, "\n"), SHOWN), start, (int)(in->place - start),
                    "");
}
