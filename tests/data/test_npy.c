#include "data/npy.h"
#include "support/support.h"

static fsp_status parse(const char *dictionary, npy_header *header)
{
    size_t length = strlen(dictionary);
    const char *bytes = test_format("\x93NUMPY\2%c%c%c%c%c%s", 0, (int)length, 0, 0, 0, dictionary);
    return npy_parse(test_run(), bytes, NPY_PREFIX_SIZE + length, header);
}

TEST(a_header_is_written_as_numpy_writes_it)
{
    npy_header header = {.kind = 'u', .item_size = 1, .dimensions = 1, .shape = {7}}, read;
    npy_text text = npy_format(&header);
    const char expected[] =
        "\x93NUMPY\1\0v\0{'descr': '|u1', 'fortran_order': False, 'shape': (7,), }  ";
    assert_int_equal(text.size, 128);
    assert_memory_equal(text.bytes, expected, sizeof expected - 1);
    assert_ok(npy_parse(test_run(), text.bytes, text.size, &read));
    assert_int_equal(npy_count(&read), 7);
    for (size_t size = 0; size < text.size; size++)
        assert_fails(npy_parse(test_run(), text.bytes, size, &read), FSP_ERROR_DATA, "cut short");
}

TEST(type_order_and_shape_are_read)
{
    npy_header big, little;
    assert_ok(parse("{\"shape\":(3L,4L),\"fortran_order\":True,\"descr\":\">i2\"}", &big));
    assert_true(big.kind == 'i' && big.item_size == 2 && big.fortran_order);
    assert_true(big.dimensions == 2 && big.shape[0] == 3 && big.shape[1] == 4);
    assert_ok(parse("{'descr': '<f4', 'fortran_order': False, 'shape': (), }", &little));
    assert_true(little.dimensions == 0 && !little.fortran_order && little.swapped != big.swapped);
}

TEST(other_headers_are_refused)
{
    static const char *const cases[][3] = {
        {"'|O'", "(3,)", "plain numbers"},           {"'<f16'", "(3,)", "plain numbers"},
        {"[('a', '<f8')]", "(3,)", "plain numbers"}, {"'<f8'", "(-3,)", "malformed"},
        {"'<f8'", "(1, 1, 1, 1, 1)", "dimensions"},  {"'<f8'", "(4294967296, 4294967296)", "limit"},
    };
    npy_header header;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(parse(test_format("{'descr': %s, 'fortran_order': False, 'shape': %s}",
                                       cases[i][0], cases[i][1]),
                           &header),
                     FSP_ERROR_DATA, cases[i][2]);
}

RUN_TESTS(TEST_CASE(a_header_is_written_as_numpy_writes_it),
          TEST_CASE(type_order_and_shape_are_read), TEST_CASE(other_headers_are_refused))
