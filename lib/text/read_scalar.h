/* Now part of text/read.h. */
#include "text/read.h"
