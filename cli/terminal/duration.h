/* A length of time, as people read it. */
#pragma once

typedef struct duration_text {
    char text[24];
} duration_text;

/* Such as "3.2 ms", "41 s" or "2 min 05 s". */
duration_text duration(double seconds);
