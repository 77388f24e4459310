/* --batch and --jobs. Each round takes the whole lines that have arrived and cuts them into slices.
 * Threads claim the slices in turn, and the main thread writes their answers in order. */
#include "internal.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum {
    ROUND_SIZE = 1 << 20, /* bytes of input, and so the longest line */
    MOST_SLICES = 512,
    MOST_ERRORS = 10 /* further bad lines are only counted */
};

typedef struct line_error {
    uint64_t line; /* within its slice, from 1 */
    cm_error error;
} line_error;

typedef struct batch_slice {
    char *start, *end; /* whole lines */
    cm_buffer answers;
    uint64_t lines, bad_lines;
    line_error errors[MOST_ERRORS];
    atomic_bool done;
} batch_slice;

typedef struct batch_worker {
    struct batch_run *run;
    void *state;
    pthread_t thread;
} batch_worker;

typedef struct batch_run {
    const cli_batch *batch;
    const char *name;
    cli_output *output;
    uint64_t lines, bad_lines; /* of the slices written so far */
    batch_worker workers[CM_MAX_JOBS];
    size_t jobs;
    batch_slice slices[MOST_SLICES];
    size_t slice_count, written;
    atomic_size_t claimed;
} batch_run;

/* snprintf would nearly double the work of a batch of rays. So it gets only the values that are
 * negative, large, or so near a tie that the rounding of value * 1e5 might tip them. */
char *cli_put_number(char *end, double value)
{
    if ((value == 0 || value == 1) && !signbit(value)) /* as most fractions are */
        return (char *)memcpy(end, value == 0 ? "0.00000" : "1.00000", 8) + 7;
    int64_t units = signbit(value) || !(value < 1e7) ? -1 : (int64_t)(value * 1e5 + 0.5);
    if (units < 0 || fabs(value * 1e5 - (double)units) > 0.499)
        return end + snprintf(end, CLI_NUMBER_SIZE, fabs(value) < 1e24 ? "%.5f" : "%.5e", value);
    uint32_t whole = (uint32_t)(units / 100000), decimals = (uint32_t)(units % 100000);
    char *point = end + 1;
    for (uint32_t least = 10; whole >= least; least *= 10)
        point++;
    for (char *at = point; at > end; whole /= 10)
        *--at = (char)('0' + whole % 10);
    *point = '.';
    for (int place = 5; place > 0; place--, decimals /= 10)
        point[place] = (char)('0' + decimals % 10);
    return point + 6;
}

/* ---- Answering, on any thread ---- */

void cli_end_answer(cm_buffer *answers, const char *line, char *end)
{
    *end++ = '\n';
    cli_append(answers, line, (size_t)(end - line));
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

/* Takes the quotes off the parts of a word that start it or follow its '=', in place. Gives the end
 * of the word as it was typed, and in `*end` that of what is left. */
static char *unquote(char *at, const char *line_end, char **end)
{
    char *out = at;
    for (bool starts = true; at < line_end && !is_blank(*at);) {
        char *close = starts && (*at == '"' || *at == '\'')
                          ? memchr(at + 1, *at, (size_t)(line_end - at - 1))
                          : NULL;
        starts = *at == '=';
        if (close) {
            memmove(out, at + 1, (size_t)(close - at - 1));
            out += close - at - 1;
            at = close + 1;
        } else {
            *out++ = *at++;
        }
    }
    *end = out;
    return at;
}

/* Ends each word of a line with a NUL, keeps the first two, and counts them all. */
static size_t split_line(char *at, const char *line_end, const char *words[2])
{
    size_t count = 0;
    for (; at < line_end; at++) {
        char *start = at, *end;
        if (is_blank(*at))
            continue;
        if (count < 2)
            words[count] = at;
        count++;
        while ((unsigned char)*at > '\'') /* as in most words: no blank or quote */
            at++;
        end = at;
        if (at < line_end && !is_blank(*at))
            at = unquote(start, line_end, &end);
        *end = '\0';
    }
    return count;
}

/* Writes nothing for a blank line. */
static cm_status ask(const batch_worker *worker, char *line, const char *line_end,
                     cm_buffer *answers, cm_error *error)
{
    static const char byte_order_mark[3] = {'\xEF', '\xBB', '\xBF'};
    size_t length = (size_t)(line_end - line);
    if (memchr(line, '\0', length))
        return cli_invalid(error, "it holds a NUL byte: a batch is plain text, in UTF-8");
    if (length >= sizeof byte_order_mark && !memcmp(line, byte_order_mark, sizeof byte_order_mark))
        line += sizeof byte_order_mark;
    const char *words[2];
    bool bare_return = line < line_end && memchr(line, '\r', (size_t)(line_end - line) - 1);
    size_t count = split_line(line, line_end, words);
    if (count == 2)
        return worker->run->batch->answer(worker->state, words[0], words[1], answers, error);
    if (count > 2 && bare_return)
        return cli_invalid(error, "lines end in a bare CR: save the batch with LF or CRLF");
    if (count > 0)
        return cli_invalid(error, "expected FROM TO, such as '0,0 5,3', but found %zu word%s",
                           count, count == 1 ? "" : "s: put a label with a space in quotes");
    return CM_OK;
}

static void answer_line(const batch_worker *worker, batch_slice *slice, char *line,
                        const char *line_end)
{
    char answer[CLI_ANSWER_SIZE];
    cm_error error;
    cm_status status = ask(worker, line, line_end, &slice->answers, &error);
    slice->lines++;
    if (status == CM_INVALID) {
        if (slice->bad_lines < MOST_ERRORS)
            slice->errors[slice->bad_lines] = (line_error){slice->lines, error};
        slice->bad_lines++;
        cli_end_answer(&slice->answers, answer, worker->run->batch->put_error(answer, &error));
    } else if (status != CM_OK) {
        cli_fail("%s", error.message);
    }
}

/* False if every slice has been claimed. */
static bool answer_a_slice(const batch_worker *worker)
{
    size_t index = atomic_fetch_add(&worker->run->claimed, 1);
    if (index >= worker->run->slice_count)
        return false;
    batch_slice *slice = &worker->run->slices[index];
    for (char *line = slice->start, *line_end; line < slice->end; line = line_end + 1) {
        line_end = memchr(line, '\n', (size_t)(slice->end - line));
        answer_line(worker, slice, line, line_end);
    }
    atomic_store(&slice->done, true);
    return true;
}

static void *work(void *worker)
{
    while (answer_a_slice(worker))
        continue;
    return NULL;
}

/* ---- Rounds, on the main thread ---- */

static void write_slice(batch_run *run, batch_slice *slice)
{
    for (uint64_t i = 0; i < slice->bad_lines && run->bad_lines + i < MOST_ERRORS; i++)
        cli_say("%s: line %" PRIu64 ": %s", run->name, run->lines + slice->errors[i].line,
                slice->errors[i].error.message);
    run->lines += slice->lines;
    run->bad_lines += slice->bad_lines;
    cli_write(run->output, slice->answers.bytes, slice->answers.size);
    slice->answers.size = slice->lines = slice->bad_lines = 0;
    atomic_store(&slice->done, false);
}

static void write_finished(batch_run *run)
{
    while (run->written < run->slice_count && atomic_load(&run->slices[run->written].done))
        write_slice(run, &run->slices[run->written++]);
}

static void cut_slices(batch_run *run, char *text, size_t size)
{
    run->slice_count = run->written = 0;
    atomic_store(&run->claimed, 0);
    for (char *end = text + size; text < end;) {
        batch_slice *slice = &run->slices[run->slice_count++];
        size_t share = size / MOST_SLICES;
        char *last = (size_t)(end - text) > share ? text + share : end - 1;
        slice->start = text;
        text = slice->end = (char *)memchr(last, '\n', (size_t)(end - last)) + 1;
    }
}

/* A thread that cannot be had leaves its share to the others. */
static void run_round(batch_run *run, char *text, size_t size)
{
    cut_slices(run, text, size);
    size_t wanted = run->slice_count < run->jobs ? run->slice_count : run->jobs, running = 1;
    batch_worker *workers = run->workers;
    for (size_t i = 0; i < wanted; i++)
        if (!workers[i].run)
            workers[i] =
                (batch_worker){run, .state = run->batch->start ? run->batch->start() : NULL};
    while (running < wanted &&
           pthread_create(&workers[running].thread, NULL, work, &workers[running]) == 0)
        running++;
    while (answer_a_slice(&workers[0]))
        write_finished(run);
    while (--running > 0)
        pthread_join(workers[running].thread, NULL);
    write_finished(run);
}

/* Answers the whole lines in `text`, whose first `old` bytes hold no line end. Moves what is left
 * to the front, and gives its size. */
static size_t take_lines(batch_run *run, char *text, size_t old, size_t size)
{
    size_t whole = size;
    while (whole > old && text[whole - 1] != '\n')
        whole--;
    if (whole == old && size == ROUND_SIZE)
        cli_fail("%s: line %" PRIu64 " is longer than the limit of %d bytes", run->name,
                 run->lines + 1, ROUND_SIZE);
    if (whole == old)
        return size;
    run_round(run, text, whole);
    memmove(text, text + whole, size - whole);
    return size - whole;
}

void cli_check_batch(const char *path, const char *jobs, bool has_places, const char *map_path)
{
    if (path && has_places)
        cli_fail("--batch takes its places from its lines; leave out --from and --to");
    if (path && cli_is_standard(path) && cli_is_standard(map_path))
        cli_fail("--batch - reads stdin, so name the map with -m FILE");
    if (jobs && !path)
        cli_fail("--jobs goes with --batch");
}

void cli_run_batch(const cli_batch *batch, const char *path, const char *jobs,
                   const cli_arguments *arguments)
{
    batch_run *run = cli_allocate(1, sizeof *run);
    run->batch = batch;
    run->name = cli_input_name(path);
    run->jobs = (size_t)cli_jobs(jobs);
    cm_source source = cli_open_source(path);
    run->output = cli_open_answer(arguments);
    bool streaming = cli_is_stream(arguments->output_path);
    char *text = cli_allocate(ROUND_SIZE, 1);
    for (size_t held = 0, count = 1; count > 0;) {
        count = (size_t)source.read(source.context, text + held, ROUND_SIZE - held);
        if (count == 0)
            text[held] = '\n';
        held = take_lines(run, text, held, held + (count > 0 ? count : 1));
        if (streaming)
            cli_flush(run->output);
    }
    if (run->bad_lines > MOST_ERRORS)
        cli_say("%s: %" PRIu64 " bad lines in all", run->name, run->bad_lines);
    if (streaming || run->bad_lines == 0)
        cli_close(run->output);
    cli_exit(run->bad_lines > 0 ? EXIT_TROUBLE : EXIT_DONE);
}
