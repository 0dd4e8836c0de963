/* Most changes to the bytes of JSON or XML only break its syntax. So every other mutation here
 * keeps the syntax, and replaces one number in the text with an awkward one. */
#include "base/random.h"
#include "base/run.h"

#include <ctype.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

static const char *const numbers[] = {
    "0",   "1",     "2",     "3",          "4",          "7",   "9",     "33",    "64",     "255",
    "256", "65536", "99999", "2147483647", "4294967296", "0.5", "1e100", "1e308", "1e-320", "-1"};

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    random_stream stream = {seed};
    size_t start = random_below(&stream, 2 * size + 1);
    while (start < size && !isdigit(bytes[start]))
        start++;
    const char *number = numbers[random_below(&stream, COUNT_OF(numbers))];
    size_t end = start, length = strlen(number);
    if (start >= size || size + length > room)
        return LLVMFuzzerMutate(bytes, size, room);
    while (end < size && (isdigit(bytes[end]) || bytes[end] == '.'))
        end++;
    memmove(bytes + start + length, bytes + end, size - end);
    for (size_t i = 0; i < length; i++)
        bytes[start + i] = (uint8_t)number[i];
    return size - (end - start) + length;
}
