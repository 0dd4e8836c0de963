#include "io/images/splitter.h"

#include "io/images/pnm.h"

#include <string.h>

enum {
    MARKER = 0xFF,
    FIRST_SEGMENT = 0xC0,
    FIRST_RESTART = 0xD0,
    START_OF_IMAGE = 0xD8,
    END_OF_IMAGE = 0xD9,
    START_OF_SCAN = 0xDA,
    FIRST_METADATA = 0xE0,
};
enum { SEGMENT_HEADER = 4, SMALLEST_THUMBNAIL = 128, LONGEST_PNM_HEADER = 256 };

static const char cut_short[] = "the frame ends early";
static const char too_large[] = "the frame is past the limit of its size; shrink the video";
static const char no_frame[] = "these bytes do not begin a JPEG, PGM or PPM image";

/* Whether a frame begins with some bytes. */
typedef enum verdict { NO, YES, TOO_FEW_BYTES } verdict;

/* Where the first frame ends; the size is 0 while that is unknown. */
typedef struct ending {
    size_t size;
    const char *problem;
} ending;

static byte_span from(byte_span span, size_t offset)
{
    return (byte_span){span.bytes + offset, span.size - offset};
}

/* The first place of a byte from `offset` on, or else the span's size. */
static size_t find(byte_span span, size_t offset, uint8_t byte)
{
    const uint8_t *found = memchr(span.bytes + offset, byte, span.size - offset);
    return found ? (size_t)(found - span.bytes) : span.size;
}

/* ---- PGM and PPM: the header gives the size ---- */

static verdict begins_pnm(byte_span held, pnm_extent *extent)
{
    if (held.bytes[0] != 'P' || (held.size > 1 && held.bytes[1] != '5' && held.bytes[1] != '6'))
        return NO;
    *extent = pnm_extent_of((byte_span){held.bytes, min_size(held.size, LONGEST_PNM_HEADER)});
    if (extent->size)
        return YES;
    return extent->needs_more && held.size < LONGEST_PNM_HEADER ? TOO_FEW_BYTES : NO;
}

/* Pixels do not spell a whole header with the frame's own maximum, so that is the next frame. */
static ending end_of_pnm(frame_splitter *splitter, byte_span held, pnm_extent extent)
{
    if (extent.size > splitter->limit)
        return (ending){1, too_large};
    held.size = min_size(held.size, extent.size);
    size_t at = find(held, max_size(splitter->searched, 1), 'P');
    for (; at < held.size; at = find(held, at + 1, 'P')) {
        pnm_extent inner;
        verdict begins = begins_pnm(from(held, at), &inner);
        if (begins == YES && inner.maximum == extent.maximum)
            return (ending){at, cut_short};
        if (begins == TOO_FEW_BYTES)
            break;
    }
    splitter->searched = at;
    if (held.size < extent.size)
        return (ending){0};
    /* Its last bytes may prove to be the start of a header, but the frame must not wait. */
    splitter->overlap = extent.size - at;
    return (ending){extent.size, NULL};
}

/* ---- JPEG: segments that give their lengths, then scans up to a closing marker ---- */

static verdict begins_jpeg(byte_span held)
{
    static const uint8_t signature[] = {MARKER, START_OF_IMAGE, MARKER};
    if (memcmp(held.bytes, signature, min_size(held.size, sizeof signature)) != 0)
        return NO;
    if (held.size <= sizeof signature)
        return TOO_FEW_BYTES;
    return held.bytes[sizeof signature] >= FIRST_SEGMENT ? YES : NO;
}

static bool opens_segment(uint8_t code)
{
    return code >= FIRST_SEGMENT && code != MARKER && (code < FIRST_RESTART || code > END_OF_IMAGE);
}

/* Looks for the next frame inside the segment from `at` to `end`. In metadata an image may be a
 * thumbnail. There the length must also lead to no marker, and the image begin as this one does. */
static verdict interrupts_segment(byte_span held, size_t at, size_t end, size_t *place)
{
    bool may_hold_image = held.bytes[at + 1] >= FIRST_METADATA && end - at > SMALLEST_THUMBNAIL;
    byte_span plain = {held.bytes, min_size(held.size, may_hold_image ? at + SEGMENT_HEADER : end)};
    for (*place = find(plain, at + 2, MARKER); *place < plain.size;
         *place = find(plain, *place + 1, MARKER)) {
        verdict begins = begins_jpeg(from(held, *place));
        if (begins != NO)
            return begins;
    }
    if (held.size <= end)
        return TOO_FEW_BYTES;
    if (!may_hold_image || held.bytes[end] == MARKER)
        return NO;
    const uint8_t *twin = memmem(held.bytes + at, end - at, held.bytes, at + 2);
    *place = twin ? (size_t)(twin - held.bytes) : 0;
    return twin ? YES : NO;
}

/* Damage in a scan can look like a segment, so no length is trusted after the first scan starts. */
static ending end_of_jpeg(frame_splitter *splitter, byte_span held)
{
    for (size_t at = max_size(splitter->searched, 2);;) {
        at = splitter->searched = find(held, at, MARKER);
        if (held.size - at < 2)
            return (ending){0};
        uint8_t code = held.bytes[at + 1];
        if (code == END_OF_IMAGE)
            return (ending){at + 2, NULL};
        splitter->in_scan |= code == START_OF_SCAN;
        size_t place = at, next = at + 1;
        verdict interrupted = code == START_OF_IMAGE ? begins_jpeg(from(held, at)) : NO;
        if (!splitter->in_scan && opens_segment(code)) {
            if (held.size - at < SEGMENT_HEADER)
                return (ending){0};
            next = at + 2 + ((size_t)held.bytes[at + 2] << 8 | held.bytes[at + 3]);
            interrupted = interrupts_segment(held, at, next, &place);
        }
        if (interrupted != NO)
            return interrupted == YES ? (ending){place, cut_short} : (ending){0};
        at = next;
    }
}

/* ---- The stream ---- */

fsp_status splitter_feed(fsp_run *run, frame_splitter *splitter, byte_span bytes)
{
    if (!bytes.size)
        return FSP_OK;
    if (bytes.size > splitter->capacity - splitter->end) {
        size_t held = splitter->end - splitter->start, needed = held + bytes.size;
        arena old = {0};
        uint8_t *buffer = splitter->buffer;
        if (needed > splitter->capacity) {
            arena fresh = {0};
            TRY_ALLOC(run, &fresh, buffer, 2 * needed);
            old = splitter->memory;
            splitter->memory = fresh;
            splitter->capacity = 2 * needed;
        }
        if (held)
            memmove(buffer, splitter->buffer + splitter->start, held);
        arena_free(&old);
        splitter->buffer = buffer;
        splitter->start = 0;
        splitter->end = held;
    }
    memcpy(splitter->buffer + splitter->end, bytes.bytes, bytes.size);
    splitter->end += bytes.size;
    return FSP_OK;
}

/* Some cameras fill the gaps between frames. */
static bool is_padding(uint8_t byte)
{
    return byte == 0 || byte == '\n' || byte == '\r' || byte == ' ';
}

static bool give(frame_splitter *splitter, ending end, frame *next)
{
    byte_span bytes = {splitter->buffer + splitter->start, end.size};
    *next = (frame){end.problem ? (byte_span){0} : bytes, end.problem};
    splitter->start += end.size - splitter->overlap;
    splitter->searched = 0;
    splitter->in_scan = false;
    splitter->skipping = end.problem != NULL;
    return true;
}

static bool cut_frame(frame_splitter *splitter, byte_span held, pnm_extent extent, frame *next)
{
    splitter->overlap = 0;
    held.size = min_size(held.size, splitter->limit);
    ending end = extent.size ? end_of_pnm(splitter, held, extent) : end_of_jpeg(splitter, held);
    if (!end.size && held.size == splitter->limit)
        end = (ending){held.size, too_large};
    else if (!end.size && splitter->ended)
        end = (ending){held.size, cut_short};
    return end.size && give(splitter, end, next);
}

bool splitter_next(frame_splitter *splitter, frame *next)
{
    while (splitter->start < splitter->end) {
        byte_span held = from((byte_span){splitter->buffer, splitter->end}, splitter->start);
        pnm_extent extent = {0};
        verdict begins = held.bytes[0] == MARKER ? begins_jpeg(held) : begins_pnm(held, &extent);
        if (begins == YES)
            return cut_frame(splitter, held, extent, next);
        if (begins == TOO_FEW_BYTES && !splitter->ended)
            return false;
        if (!splitter->overlap && !splitter->skipping && !is_padding(held.bytes[0]))
            return give(splitter, (ending){1, begins == NO ? no_frame : cut_short}, next);
        splitter->overlap -= splitter->overlap > 0;
        splitter->start++;
    }
    return false;
}
