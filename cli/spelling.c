#include "spelling.h"

#include <ctype.h>

enum { MOST_EDITS = 2 };

static size_t least(size_t first, size_t second)
{
    return first < second ? first : second;
}

/* Edit distance up to `limit`. A swap of neighbours is one edit, and ending early is none, so that
 * "eval" finds "evaluate". */
static size_t edits(const char *typed, const char *end, const char *word, size_t limit)
{
    while (typed < end && tolower((unsigned char)*typed) == *word)
        typed++, word++;
    if (typed == end || limit == 0)
        return 0;
    size_t best = edits(typed + 1, end, word, limit - 1);
    if (*word) {
        best = least(best, edits(typed, end, word + 1, limit - 1));
        best = least(best, edits(typed + 1, end, word + 1, limit - 1));
    }
    if (typed + 1 < end && typed[1] == word[0] && typed[0] == word[1])
        best = least(best, edits(typed + 2, end, word + 2, limit - 1));
    return 1 + best;
}

spelling spelling_of(const char *typed, size_t length)
{
    return (spelling){typed, length, NULL, least((length + 1) / 2, MOST_EDITS + 1)};
}

void spelling_consider(spelling *guess, const char *word)
{
    size_t needed = edits(guess->typed, guess->typed + guess->length, word, guess->edits);
    if (needed < guess->edits) {
        guess->edits = needed;
        guess->nearest = word;
    }
}
