//! `gloamrun forge`, which has a language model design species.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use gloam_host::settings::{Settings, Unquoted};
use gloam_model::{
    AnswerOptions, ApiKey, Endpoint, FailedTry, Forge, ForgeError, JudgeConfig, ReasoningEffort,
    TokenLimitField,
};
use gloam_packs::PackFile;
use gloam_rules::taming::{Content, Species, disturbs_text};
use gloam_system::FileKind;
use indicatif::{ProgressBar, ProgressStyle};

use crate::flags::within;
use crate::output::print;
use crate::signals::stop_signal;

const MAX_THEME_CHARS: usize = 500;

/// Ask a language model for new species, and write a content pack
#[derive(Args)]
#[command(after_help = "The key, if the endpoint needs one, is read from GLOAMRUN_MODEL_KEY.

Examples:
  gloamrun forge --count 6 --theme \"drowned bells\" --url http://127.0.0.1:8080/v1 --model local
  gloamrun forge --count 6 --theme \"glass insects\" --config server.toml --out glass.toml")]
pub struct ForgeArgs {
    /// How many species to add
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = within(1..=Content::MAX_SPECIES as u32))]
    count: u32,
    /// What they have in common
    #[arg(long, value_name = "TEXT", value_parser = parse_theme, default_value = "life in a deep cave")]
    theme: String,
    /// The pack, which is added to if it exists. Its contact sheet goes beside it, as a PNG
    #[arg(long, value_name = "FILE", default_value = "pack.toml")]
    out: PathBuf,
    /// An OpenAI-compatible endpoint
    #[arg(long, env = "GLOAMRUN_MODEL_URL", value_name = "URL", hide_env_values = true)]
    #[arg(required_unless_present = "config", value_parser = Unquoted::<Endpoint>::default())]
    url: Option<Endpoint>,
    /// The model's name at that endpoint
    #[arg(long, env = "GLOAMRUN_MODEL", value_name = "NAME", required_unless_present = "config")]
    model: Option<String>,
    /// The most tokens in one answer, reasoning included [default: 1000]
    #[arg(long, value_name = "N", value_parser = within(AnswerOptions::MAX_TOKENS))]
    max_answer_tokens: Option<u32>,
    /// The name under which that limit is sent. Ollama needs max_tokens [default:
    /// max_completion_tokens]
    #[arg(long, value_name = "FIELD")]
    token_limit_field: Option<TokenLimitField>,
    /// How hard a reasoning model thinks, such as none or low [default: the model's own]
    #[arg(long, value_name = "WORD")]
    reasoning_effort: Option<ReasoningEffort>,
    /// A server's config, whose [judge] table gives what these flags leave out about the model
    #[arg(long, env = "GLOAMRUN_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ForgeArgs {
    pub fn run(self) -> Result<()> {
        let sheet = self.out.with_extension("png");
        ensure!(sheet != self.out, "--out names the pack, so end it in .toml");
        FileKind::PNG.check_replaceable(&sheet).map_err(|cause| {
            anyhow!("cannot write the sheet {}: {cause}. Give --out another name", sheet.display())
        })?;
        let settings = self.config.as_deref().map(Settings::load).transpose()?;
        let judge = settings.and_then(|settings| settings.judge);
        let options = self.answer_options(judge.as_ref());
        let stop = stop_signal()?;
        let (url, model) = self.endpoint(judge)?;
        let file = PackFile::new(self.out.clone());
        let mut forge = Forge::open(&url, &model, ApiKey::from_env()?, options, &self.theme, file)?;
        let room = forge.room();
        let most = Content::MAX_SPECIES;
        ensure!(
            self.count as usize <= room,
            "a server holds {most} species, so this pack has room for {room} more; lower --count"
        );

        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} species, {elapsed}")?;
        let bar = ProgressBar::new(self.count.into()).with_style(style);
        bar.enable_steady_tick(Duration::from_secs(1));
        let outcome = self.add_species(&mut forge, &stop, &bar);
        let made = bar.position();
        bar.finish_and_clear();

        // The species that were made before a failure are in the pack, and get their sheet too.
        if !forge.species().is_empty() {
            let pack = self.out.display();
            let total = forge.species().len();
            let tokens = forge.tokens();
            print(format_args!("{pack} holds {total} species: {made} new, for {tokens} tokens"))?;
            write_sheet(forge.species(), &sheet)?;
        }
        let missing = u64::from(self.count) - made;
        match outcome {
            Err(error) if made > 0 => {
                bail!("{error}. For the rest, run again with --count {missing}")
            }
            outcome => Ok(outcome?),
        }
    }

    /// Adds species until there are `count` new ones, and stops at the first that cannot be made.
    fn add_species(
        &self,
        forge: &mut Forge,
        stop: &AtomicBool,
        bar: &ProgressBar,
    ) -> Result<(), ForgeError> {
        for number in 1..=self.count {
            let place = format!("{number} of {}", self.count);
            let record = forge.add_species(stop, |FailedTry { tries, cause }| {
                bar.suspend(|| tracing::info!("{place}: try {tries} failed: {cause}"));
            })?;
            let name = &record.name;
            let rarity = record.rarity;
            let fights = record.fights;
            let wins_pct = record.wins * 100 / fights;
            bar.suspend(|| {
                tracing::info!(
                    "{place}: {name}, rarity {rarity}, won {wins_pct}% of {fights} fights"
                );
            });
            bar.inc(1);
        }
        Ok(())
    }

    /// Takes each option from its flag, or else from the config's `[judge]` table.
    fn answer_options(&self, judge: Option<&JudgeConfig>) -> AnswerOptions {
        let default_tokens =
            Forge::DESIGN_TOKENS + judge.map_or(0, |judge| judge.reasoning_tokens());
        let field = self.token_limit_field.or(judge.map(|judge| judge.token_limit_field));
        AnswerOptions {
            max_tokens: self.max_answer_tokens.unwrap_or(default_tokens),
            token_limit_field: field.unwrap_or_default(),
            reasoning_effort: (self.reasoning_effort.clone())
                .or_else(|| judge?.reasoning_effort.clone()),
        }
    }

    /// Takes the URL and the model's name from their flags, or else from the `[judge]` table.
    fn endpoint(&self, judge: Option<JudgeConfig>) -> Result<(Endpoint, String)> {
        let (url, model) = judge.map(|judge| (judge.url, judge.model)).unzip();
        let url = self.url.clone().or(url);
        let model = self.model.clone().or(model);
        url.zip(model)
            .context("the config has no [judge] table; add one, or give --url and --model")
    }
}

fn parse_theme(typed: &str) -> Result<String, String> {
    let theme = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    let fits = (1..=MAX_THEME_CHARS).contains(&theme.chars().count());
    if !fits || theme.chars().any(disturbs_text) {
        return Err(format!("give 1 to {MAX_THEME_CHARS} characters of plain text"));
    }
    Ok(theme)
}

#[cfg(feature = "gui")]
fn write_sheet(species: &[Species], path: &Path) -> Result<()> {
    (gloam_frontend::contact_sheet(species).save_png(path))
        .map_err(|cause| anyhow!("the pack is saved, but not its contact sheet: {cause}"))?;
    print(format_args!("{} shows them", path.display()))
}

#[cfg(not(feature = "gui"))]
fn write_sheet(_: &[Species], _: &Path) -> Result<()> {
    print("no contact sheet was written: this build has no graphics (the gui feature)")
}
