#include "base/random.h"
#include "base/text.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void assert_as_printf(double value)
{
    char expected[sizeof(real_text)];
    snprintf(expected, sizeof expected, "%.15g", value);
    if (strtod(expected, NULL) != value)
        snprintf(expected, sizeof expected, "%.17g", value);
    real_text text = real_format(value);
    assert_string_equal(text.characters, expected);
}

static void assert_neighbours_as_printf(double value)
{
    assert_as_printf(nextafter(value, 0));
    assert_as_printf(value);
    assert_as_printf(-nextafter(value, INFINITY));
}

TEST(powers_are_written_as_by_printf)
{
    for (int exponent = -70; exponent <= 70; exponent++) {
        assert_neighbours_as_printf(ldexp(1, exponent));
        assert_neighbours_as_printf(pow(10, exponent));
    }
    assert_neighbours_as_printf(0);
}

TEST(random_numbers_are_written_as_by_printf)
{
    random_stream stream = {1};
    for (int i = 0; i < 20000; i++) {
        /* Few bits make ties, and few digits make the short form. */
        double whole = (double)(random_bits(&stream) >> (11 + random_below(&stream, 53)));
        assert_neighbours_as_printf(ldexp(whole, -(int)random_below(&stream, 90)));
        assert_neighbours_as_printf(whole / pow(10, (double)random_below(&stream, 23)));
    }
}

RUN_TESTS(TEST_CASE(powers_are_written_as_by_printf),
          TEST_CASE(random_numbers_are_written_as_by_printf))
