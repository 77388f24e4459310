/* Each thread's router or tracer learns from different questions, which must change no answer. */
#include "transcript.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct text {
    char *bytes;
    size_t size;
} text;

typedef struct share {
    const scene *in;
    void *worker;
    answer_fn *answer;
    text *answers;
    int first, count;
    pthread_t thread;
} share;

static void *answer_share(void *context)
{
    const share *mine = context;
    for (int i = mine->first; i < mine->count; i += mine->in->setting->threads) {
        FILE *out = open_memstream(&mine->answers[i].bytes, &mine->answers[i].size);
        if (!out)
            give_up("open_memstream", "out of memory");
        mine->answer(out, mine->in->map, mine->worker, i);
        transcript_close(out);
    }
    return NULL;
}

void put_answers(FILE *out, const scene *in, void *const workers[], int count, answer_fn *answer)
{
    share shares[MOST_THREADS];
    int threads = in->setting->threads;
    text *answers = calloc((size_t)count, sizeof *answers);
    if (!answers)
        give_up("calloc", "out of memory");
    for (int i = 0; i < threads; i++) {
        shares[i] = (share){in, workers[i], answer, answers, .first = i, .count = count};
        if (pthread_create(&shares[i].thread, NULL, answer_share, &shares[i]) != 0)
            give_up("pthread_create", "no thread");
    }
    for (int i = 0; i < threads; i++)
        pthread_join(shares[i].thread, NULL);
    for (int i = 0; i < count; i++) {
        fwrite(answers[i].bytes, 1, answers[i].size, out);
        free(answers[i].bytes);
    }
    free(answers);
}
