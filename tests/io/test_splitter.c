#include "io/images/splitter.h"
#include "support/support.h"

#include <string.h>

#define SPAN(literal) ((byte_span){(const uint8_t *)(literal), sizeof(literal) - 1})
#define TIMES_8(text) text text text text text text text text

/* JPEG frames in outline: the splitter reads their markers alone. */
#define TABLE_AND_SCAN "\xFF\xDB\0\6wxyz\xFF\xDA\0\2s\xFF\0t\xFF\xD0u\xFF\xD9"
#define JPEG "\xFF\xD8\xFF\xE0\0\7JFIF\0" TABLE_AND_SCAN
#define WITH_THUMBNAIL "\xFF\xD8\xFF\xE1\0\xA2" TIMES_8("0123456789012345") JPEG TABLE_AND_SCAN
#define PGM "P5\n8 4\n255\n" TIMES_8("pixl")
#define PPM "P6 # note\n2 1 65535\n\xFF\xD8\xFF\xE0\xFF\xD9P5 1 P"

enum { MOST_FRAMES = 16, LIMIT = 400 };

/* Feeds a byte at a time. A frame that equals `whole` is written as w, if it comes with its last
 * byte; any other as o, and a problem as a dash. */
static void expect_frames(const byte_span *pieces, size_t count, byte_span whole,
                          const char *expected)
{
    frame_splitter splitter = {.limit = LIMIT};
    char seen[MOST_FRAMES + 1] = "";
    frame next;
    for (size_t i = 0; i <= count; i++)
        for (size_t at = 0, size = i < count ? pieces[i].size : 1; at < size; at++) {
            splitter.ended = i == count;
            if (i < count)
                assert_ok(
                    splitter_feed(test_run(), &splitter, (byte_span){pieces[i].bytes + at, 1}));
            while (strlen(seen) < MOST_FRAMES && splitter_next(&splitter, &next)) {
                bool is_whole = i < count && at + 1 == size && next.bytes.size == whole.size &&
                                memcmp(next.bytes.bytes, whole.bytes, whole.size) == 0;
                seen[strlen(seen)] = (char)(next.problem ? '-' : is_whole ? 'w' : 'o');
            }
        }
    assert_true(splitter.capacity <= 2 * (size_t)LIMIT);
    arena_free(&splitter.memory);
    assert_string_equal(seen, expected);
}

TEST(frames_come_with_their_last_byte)
{
    const byte_span kinds[] = {SPAN(JPEG), SPAN(WITH_THUMBNAIL), SPAN(PGM), SPAN(PPM)};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        byte_span one = kinds[i], other = kinds[(i + 1) % COUNT_OF(kinds)];
        expect_frames((byte_span[]){one, one, SPAN("\0\0\r\n"), one, other, one}, 6, one, "wwwow");
    }
}

TEST(a_frame_cut_anywhere_costs_no_other)
{
    const byte_span kinds[] = {SPAN(JPEG), SPAN(PGM)};
    for (const byte_span *one = kinds; one < kinds + COUNT_OF(kinds); one++)
        for (size_t size = 1; size < one->size; size++) {
            byte_span part = {one->bytes, size};
            /* A PGM is taken for whole before the header that completes it can be recognised. */
            bool filled = one->bytes[0] == 'P' && one->size - size < strlen("P5\n8 4\n255\n");
            expect_frames((byte_span[]){*one, part, *one, part}, 4, *one, filled ? "wow-" : "w-w-");
        }
}

TEST(a_frame_cut_in_its_metadata_costs_no_other)
{
    byte_span one = SPAN(WITH_THUMBNAIL);
    expect_frames((byte_span[]){{one.bytes, 60}, one, one}, 3, one, "-ww");
}

TEST(other_bytes_and_huge_frames_are_reported_once)
{
    byte_span one = SPAN(PGM), filler = SPAN(TIMES_8(TIMES_8("Plenty of bytes ")));
    expect_frames((byte_span[]){filler, one, filler}, 3, one, "-w-");
    expect_frames((byte_span[]){SPAN("P6 4000000000 4000000000 65535\n"), filler, one}, 3, one,
                  "-w");
    expect_frames((byte_span[]){SPAN("\xFF\xD8\xFF\xDA"), filler, one}, 3, one, "-w");
}

RUN_TESTS(TEST_CASE(frames_come_with_their_last_byte),
          TEST_CASE(a_frame_cut_anywhere_costs_no_other),
          TEST_CASE(a_frame_cut_in_its_metadata_costs_no_other),
          TEST_CASE(other_bytes_and_huge_frames_are_reported_once))
