/* The plain twins of the compiler's bit counts, against a look at each bit. */
#ifndef CM_PORTABLE
#define CM_PORTABLE
#endif

#include "base/compiler.h"
#include "check.h"
#include "random.h"

/* A word has its lowest and highest bits where they were put, and random ones between. */
static void bits_are_counted_from_either_end(void)
{
    dice d = {1};
    CHECK_INT(count_bits(0), 0);
    CHECK_INT(count_bits(-1), 32);
    CHECK_INT(count_bits64(UINT64_MAX), 64);
    for (int low = 0; low < 64; low++)
        for (int high = low; high < 64; high++) {
            uint64_t word = 0;
            int count = 0;
            for (int bit = low; bit <= high; bit++)
                if (bit == low || bit == high || dice_chance(&d, 0.5)) {
                    word |= UINT64_C(1) << bit;
                    count++;
                }
            CHECK_INT(count_bits64(word), count);
            CHECK_INT(lowest_bit64(word), low);
            CHECK_INT(leading_zeros64(word), 63 - high);
            if (high < 32) {
                CHECK_INT(count_bits(word), count);
                CHECK_INT(lowest_bit(word), low);
                CHECK_INT(leading_zeros(word), 31 - high);
            }
        }
}

int main(void)
{
    return RUN_TESTS(TEST(bits_are_counted_from_either_end));
}
