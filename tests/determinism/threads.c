/* Each thread's router or tracer learns from different questions, which must change no answer. */
#include "transcript.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct share {
    const scene *in;
    void *worker;
    answer_fn *answer;
    FILE *answers; /* this share's, one after another */
    long *sizes;   /* of every share's answers */
    int first, count;
    pthread_t thread;
} share;

static void *answer_share(void *context)
{
    const share *mine = context;
    for (int i = mine->first; i < mine->count; i += mine->in->setting->threads) {
        long start = ftell(mine->answers);
        mine->answer(mine->answers, mine->in->map, mine->worker, i);
        mine->sizes[i] = ftell(mine->answers) - start;
    }
    if (fseek(mine->answers, 0, SEEK_SET) != 0)
        give_up("a temporary file", "cannot be written");
    return NULL;
}

void put_answers(FILE *out, const scene *in, void *const workers[], int count, answer_fn *answer)
{
    share shares[MOST_THREADS];
    int threads = in->setting->threads;
    long *sizes = calloc((size_t)count, sizeof *sizes);
    if (!sizes)
        give_up("calloc", "out of memory");
    for (int i = 0; i < threads; i++) {
        shares[i] = (share){in, workers[i], answer, tmpfile(), sizes, .first = i, .count = count};
        if (!shares[i].answers)
            give_up("a temporary file", "cannot be made");
        if (pthread_create(&shares[i].thread, NULL, answer_share, &shares[i]) != 0)
            give_up("pthread_create", "no thread");
    }
    for (int i = 0; i < threads; i++)
        pthread_join(shares[i].thread, NULL);
    for (int first = 0; first < count; first += threads)
        for (int i = 0; i < threads && first + i < count; i++)
            for (long left = sizes[first + i]; left > 0; left--)
                putc(getc(shares[i].answers), out);
    for (int i = 0; i < threads; i++)
        transcript_close(shares[i].answers);
    free(sizes);
}
