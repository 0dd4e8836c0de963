#include "kernels/thin.h"

const thin_kernels thin_portable = {NULL, NULL};
