/* Now part of text/write.h. */
#include "text/write.h"
