/* Printable text on standard output, so that each format shows it as the text that it is. */
#pragma once

void put_markdown(const char *text);
void put_latex(const char *text);
/* One field. What a spreadsheet would run as a formula gets an apostrophe in front. */
void put_csv(const char *text);
