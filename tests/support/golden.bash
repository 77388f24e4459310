# Compares what tests/determinism/transcribe writes with tests/golden/hashes.txt.

GOLDEN=$ROOT/tests/golden/hashes.txt

# transcribe THREADS COMMAND...: fills ./transcripts, and writes the locale's one half to ./half.
transcribe() {
    rm -rf transcripts
    mkdir transcripts
    "${@:2}" "$EXAMPLES" transcripts "$1" >half
}

# Prints the name of each transcript that differs, is missing or is new.
differing() {
    (cd transcripts && sha256sum -- *) | sort - "$GOLDEN" | uniq -u | cut -c 67- | sort -u
}

is_golden() {
    local names
    names=$(differing | xargs)
    [ -z "$names" ] && return
    echo "these differ: $names"
    echo "if the library was meant to make or answer something else, run: make golden"
    return 1
}
