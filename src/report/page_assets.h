/* What every page carries: its style, and the script that saves figures. */
#pragma once

extern const char page_head[], page_script[];
