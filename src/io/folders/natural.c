#include "io/folders/natural.h"

#include <ctype.h>
#include <string.h>

static int lower_case(unsigned char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

/* Compares the numbers at both places, and steps over them. */
static int compare_numbers(const char **a, const char **b)
{
    *a += strspn(*a, "0");
    *b += strspn(*b, "0");
    size_t a_digits = strspn(*a, "0123456789"), b_digits = strspn(*b, "0123456789");
    int order = a_digits == b_digits ? memcmp(*a, *b, a_digits) : a_digits < b_digits ? -1 : 1;
    *a += a_digits;
    *b += b_digits;
    return order;
}

int natural_compare(const char *left, const char *right)
{
    for (const char *a = left, *b = right; *a || *b;) {
        int order = isdigit((unsigned char)*a) && isdigit((unsigned char)*b)
                        ? compare_numbers(&a, &b)
                        : lower_case((unsigned char)*a++) - lower_case((unsigned char)*b++);
        if (order)
            return order;
    }
    return strcmp(left, right);
}
