# The presets of the cm-gen that is first on PATH.

presets() {
    cm-gen --help | sed -n 's/^Presets: //p' | tr ' ' '\n'
}
