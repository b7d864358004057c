//! Converts a SmolLM2 model from safetensors to GGUF, the form that llama.cpp serves.
//!
//! `gguf FOLDER OUT.gguf` is a step of `./x test-model`. llama.cpp's own converter needs PyTorch.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use serde::Deserialize;
use serde::de::DeserializeOwned;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ALIGNMENT: usize = 32;
const TENSOR_F32: u32 = 0;
const TENSOR_BF16: u32 = 30;
const TOKEN_NORMAL: u32 = 1;
const TOKEN_CONTROL: u32 = 3;
const RENAMES: [(&str, &str); 12] = [
    ("model.embed_tokens", "token_embd"),
    ("model.norm", "output_norm"),
    ("model.layers", "blk"),
    ("input_layernorm", "attn_norm"),
    ("post_attention_layernorm", "ffn_norm"),
    ("self_attn.q_proj", "attn_q"),
    ("self_attn.k_proj", "attn_k"),
    ("self_attn.v_proj", "attn_v"),
    ("self_attn.o_proj", "attn_output"),
    ("mlp.gate_proj", "ffn_gate"),
    ("mlp.up_proj", "ffn_up"),
    ("mlp.down_proj", "ffn_down"),
];

#[derive(Deserialize)]
struct Config {
    num_hidden_layers: u32,
    max_position_embeddings: u32,
    hidden_size: u32,
    intermediate_size: u32,
    num_attention_heads: u32,
    num_key_value_heads: u32,
    rope_theta: f32,
    rms_norm_eps: f32,
    bos_token_id: u32,
    eos_token_id: u32,
}

#[derive(Deserialize)]
struct Tokenizer {
    /// The special tokens, which come first in the vocabulary.
    added_tokens: Vec<serde::de::IgnoredAny>,
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: BTreeMap<String, usize>,
    merges: Vec<String>,
}

#[derive(Deserialize)]
struct TokenizerConfig {
    chat_template: String,
}

#[derive(Deserialize)]
struct Tensor {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [usize; 2],
}

enum Value {
    Whole(u32),
    Signed(u32),
    Real(f32),
    Text(String),
    List(Vec<Value>),
}

impl Value {
    fn kind(&self) -> u32 {
        match self {
            Self::Whole(_) => 4,
            Self::Signed(_) => 5,
            Self::Real(_) => 6,
            Self::Text(_) => 8,
            Self::List(_) => 9,
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Whole(number) | Self::Signed(number) => out.extend(number.to_le_bytes()),
            Self::Real(number) => out.extend(number.to_le_bytes()),
            Self::Text(text) => write_text(text, out),
            Self::List(items) => {
                out.extend(items[0].kind().to_le_bytes());
                write_size(items.len(), out);
                items.iter().for_each(|item| item.write(out));
            }
        }
    }
}

fn main() -> Result<()> {
    let [_, folder, out_path] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: gguf FOLDER OUT.gguf".into());
    };
    let folder = Path::new(folder);
    let config: Config = read_json(folder, "config.json")?;
    let metadata = metadata(folder, &config)?;
    let file = fs::read(folder.join("model.safetensors"))?;
    let (length, rest) = file.split_first_chunk().ok_or("the weights are cut short")?;
    let (header, weights) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let mut tensors: BTreeMap<String, serde_json::Value> = serde_json::from_slice(header)?;
    tensors.remove("__metadata__");

    let mut out = b"GGUF\x03\0\0\0".to_vec();
    let mut data = Vec::new();
    write_size(tensors.len(), &mut out);
    write_size(metadata.len(), &mut out);
    for (key, value) in metadata {
        write_text(key, &mut out);
        out.extend(value.kind().to_le_bytes());
        value.write(&mut out);
    }
    for (name, tensor) in tensors {
        let Tensor { dtype, shape, data_offsets: [start, end] } = serde_json::from_value(tensor)?;
        if dtype != "BF16" {
            return Err(format!("{name} is {dtype}, and only BF16 is known here").into());
        }
        let name = RENAMES.iter().fold(name, |name, (from, to)| name.replace(from, to));
        write_text(&name, &mut out);
        out.extend((shape.len() as u32).to_le_bytes());
        shape.iter().rev().for_each(|&side| write_size(side, &mut out));
        out.extend(if shape.len() == 1 { TENSOR_F32 } else { TENSOR_BF16 }.to_le_bytes());
        write_size(data.len(), &mut out);
        write_tensor(&name, &shape, &weights[start..end], &config, &mut data);
        data.resize(data.len().next_multiple_of(ALIGNMENT), 0);
    }
    out.resize(out.len().next_multiple_of(ALIGNMENT), 0);
    out.append(&mut data);
    Ok(fs::write(out_path, out)?)
}

fn metadata(folder: &Path, config: &Config) -> Result<Vec<(&'static str, Value)>> {
    use Value::{List, Real, Signed, Text, Whole};
    let Tokenizer { added_tokens, model } = read_json(folder, "tokenizer.json")?;
    let TokenizerConfig { chat_template } = read_json(folder, "tokenizer_config.json")?;
    let tokens: BTreeMap<_, _> = model.vocab.into_iter().map(|(token, id)| (id, token)).collect();
    let kind =
        |&id: &usize| Signed(if id < added_tokens.len() { TOKEN_CONTROL } else { TOKEN_NORMAL });
    Ok(vec![
        ("general.architecture", Text("llama".into())),
        ("llama.block_count", Whole(config.num_hidden_layers)),
        ("llama.context_length", Whole(config.max_position_embeddings)),
        ("llama.embedding_length", Whole(config.hidden_size)),
        ("llama.feed_forward_length", Whole(config.intermediate_size)),
        ("llama.attention.head_count", Whole(config.num_attention_heads)),
        ("llama.attention.head_count_kv", Whole(config.num_key_value_heads)),
        ("llama.attention.layer_norm_rms_epsilon", Real(config.rms_norm_eps)),
        ("llama.rope.freq_base", Real(config.rope_theta)),
        ("tokenizer.chat_template", Text(chat_template)),
        ("tokenizer.ggml.model", Text("gpt2".into())),
        ("tokenizer.ggml.pre", Text("smollm".into())),
        ("tokenizer.ggml.bos_token_id", Whole(config.bos_token_id)),
        ("tokenizer.ggml.eos_token_id", Whole(config.eos_token_id)),
        ("tokenizer.ggml.token_type", List(tokens.keys().map(kind).collect())),
        ("tokenizer.ggml.tokens", List(tokens.into_values().map(Text).collect())),
        ("tokenizer.ggml.merges", List(model.merges.into_iter().map(Text).collect())),
    ])
}

fn write_tensor(name: &str, shape: &[usize], bytes: &[u8], config: &Config, out: &mut Vec<u8>) {
    if let [_] = shape {
        // A bfloat16 is the upper half of an f32.
        out.extend(bytes.chunks(2).flat_map(|half| [0, 0, half[0], half[1]]));
    } else if name.contains("attn_q") || name.contains("attn_k") {
        // The rotary embedding pairs a head's two halves there, and neighbouring rows here.
        let row_bytes = shape[1] * 2;
        let head_rows = (config.hidden_size / config.num_attention_heads) as usize;
        for head in bytes.chunks(head_rows * row_bytes) {
            let (first, second) = head.split_at(head.len() / 2);
            for (one, other) in first.chunks(row_bytes).zip(second.chunks(row_bytes)) {
                out.extend([one, other].concat());
            }
        }
    } else {
        out.extend_from_slice(bytes);
    }
}

fn read_json<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<T> {
    Ok(serde_json::from_slice(&fs::read(folder.join(name))?)?)
}

fn write_size(size: usize, out: &mut Vec<u8>) {
    out.extend((size as u64).to_le_bytes());
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    write_size(text.len(), out);
    out.extend(text.as_bytes());
}
