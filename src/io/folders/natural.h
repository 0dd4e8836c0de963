#pragma once

/* Orders names as people do, in any locale: numbers by value (s2 before s10) and ASCII letters
 * whatever their case. Names that are equal so are ordered by their bytes. */
int natural_compare(const char *left, const char *right);
