/* The frames of a stream must not depend on the pieces in which it arrives. */
#include "fuzz/support.h"
#include "io/images/splitter.h"

enum { FRAME_LIMIT = 2048 };

/* Feeds pieces of `step` bytes until there is a frame. */
static fsp_status pull(fsp_run *run, frame_splitter *splitter, byte_span *rest, size_t step,
                       frame *next)
{
    *next = (frame){0};
    while (!splitter_next(splitter, next) && !splitter->ended) {
        size_t size = min_size(step, rest->size);
        REQUIRE(splitter->end - splitter->start <= FRAME_LIMIT);
        splitter->ended = size == 0;
        FSP_TRY(splitter_feed(run, splitter, (byte_span){rest->bytes, size}));
        *rest = (byte_span){rest->bytes + size, rest->size - size};
    }
    return FSP_OK;
}

static fsp_status compare(fsp_run *run, byte_span input, frame_splitter *whole,
                          frame_splitter *in_pieces)
{
    byte_span rest = input, other_rest = input;
    for (size_t count = 0;; count++) {
        frame one, other;
        FSP_TRY(pull(run, whole, &rest, input.size, &one));
        FSP_TRY(pull(run, in_pieces, &other_rest, 1 + input.size % 7, &other));
        REQUIRE(one.problem == other.problem && one.bytes.size == other.bytes.size);
        REQUIRE(count <= input.size && one.bytes.size <= FRAME_LIMIT);
        if (one.bytes.size)
            REQUIRE(memcmp(one.bytes.bytes, other.bytes.bytes, one.bytes.size) == 0);
        else if (!one.problem)
            return FSP_OK;
    }
}

fsp_status fuzz_one(fsp_run *run, byte_span input)
{
    frame_splitter whole = {.limit = FRAME_LIMIT}, in_pieces = whole;
    fsp_status status = compare(run, input, &whole, &in_pieces);
    arena_free(&whole.memory);
    arena_free(&in_pieces.memory);
    return status;
}
