# shellcheck shell=bash
# Tries the judge and the forge on a small real model.

# Leaves llama.cpp's server running on loopback, until this script ends.
serve_model() {
    local folder=$1 port=$2 file
    local hub=https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main
    PATH=$PATH:$folder/llama/bin
    if ! command -v llama-server >/dev/null; then
        if ! command -v micromamba >/dev/null; then
            echo "Put llama.cpp's llama-server on the PATH, or micromamba to install it." >&2
            return 1
        fi
        echo "Installing llama.cpp in $folder" >&2
        micromamba create -y -q -p "$folder/llama" -c conda-forge 'llama.cpp=*=cpu*'
    fi
    if [[ ! -f $folder/model.gguf ]]; then
        echo "Downloading SmolLM2-135M-Instruct, 270 MB, to $folder" >&2
        for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
            curl -fsSL --create-dirs -o "$folder/$file" "$hub/$file"
        done
        cargo run --locked --example gguf "$folder" "$folder/whole.gguf"
        llama-quantize "$folder/whole.gguf" "$folder/part.gguf" Q8_0 &>"$folder/log"
        mv "$folder/part.gguf" "$folder/model.gguf"
    fi
    llama-server -m "$folder/model.gguf" --host 127.0.0.1 --port "$port" --seed 1 &>"$folder/log" &
    trap 'kill $(jobs -p)' EXIT
    curl -fs -o /dev/null --retry 60 --retry-delay 1 --retry-all-errors "127.0.0.1:$port/health"
}

test_model() {
    local folder port=7735
    folder=$(realpath -m "${CARGO_TARGET_DIR:-target}/model")
    serve_model "$folder" $port
    export GLOAMRUN_MODEL_URL=http://127.0.0.1:$port/v1 GLOAMRUN_MODEL=smollm2
    cargo test --locked --lib a_real_model -- --ignored --nocapture
    rm -f "$folder/pack.toml"
    cargo run --locked -- forge --count 3 --theme 'drowned bells' --out "$folder/pack.toml"
}
