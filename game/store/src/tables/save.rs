//! Writes characters, with their whole profiles, to their rows.

use gloam_rules::taming::{Familiarity, Key, Name, Profile};
use gloam_server::storage::{CharacterId, CharacterState, RunRecord, Save};
use sqlx::{AnyConnection, AssertSqlSafe, Result, query, query_scalar};

use super::marker::Marker;
use super::monsters;
use super::rows::{Cell, insert};
use crate::calendar::now_s;

/// Adds a character with an empty profile. If two servers pick the same id at once, the transaction
/// of one of them fails on the primary key and is retried.
pub(crate) async fn add_character(
    db: &mut AnyConnection,
    owner: &str,
    name: &Name,
) -> Result<CharacterId> {
    let id =
        u32::try_from(next_id(db).await?).map_err(|error| sqlx::Error::Decode(error.into()))?;
    let sql = "INSERT INTO characters (id, owner, name, folded_name, last_seen_s) VALUES ($1, $2, $3, $4, $5)";
    query(sql)
        .bind(i64::from(id))
        .bind(owner)
        .bind(name.as_str())
        .bind(name.folded())
        .bind(now_s())
        .execute(db)
        .await?;
    Ok(CharacterId(id))
}

/// The id for a new character. A deleted character's id is never used again, because a late save of
/// the deleted character would then overwrite the new one.
pub(crate) async fn next_id(db: &mut AnyConnection) -> Result<i64> {
    let highest: i64 =
        query_scalar("SELECT COALESCE(MAX(id), 0) FROM characters").fetch_one(&mut *db).await?;
    Ok(highest.max(Marker::HighestDeletedId.read(db).await?) + 1)
}

/// Sets the time at which the character was last seen to now.
pub(crate) async fn mark_seen(db: &mut AnyConnection, id: CharacterId) -> Result<()> {
    let sql =
        "UPDATE characters SET last_seen_s = $2 WHERE id = $1 AND COALESCE(last_seen_s, 0) < $2";
    query(sql).bind(i64::from(id.0)).bind(now_s()).execute(db).await?;
    Ok(())
}

/// Raises the character's revision by 1 and notes the save's operation id, if the stored revision
/// is the one that the save follows. Otherwise changes nothing and returns false.
pub(crate) async fn advance_revision(
    db: &mut AnyConnection,
    save: &Save,
    lease_id: i64,
) -> Result<bool> {
    let sql = "UPDATE characters SET revision = revision + 1, last_operation = $3, lease_id = $4,
                   last_seen_s = $5
               WHERE id = $1 AND revision = $2";
    let update = query(sql)
        .bind(i64::from(save.character.0))
        .bind(i64::from(save.from_revision))
        .bind(save.operation.0.cast_signed())
        .bind(lease_id)
        .bind(now_s());
    Ok(update.execute(db).await?.rows_affected() == 1)
}

/// Overwrites the character's profile and its state of play. `stored` is the profile that its rows
/// hold now. A list that is the same in both is left alone, so that most saves cost the same
/// whatever the size of the vault.
pub(crate) async fn replace_state(
    db: &mut AnyConnection,
    id: CharacterId,
    stored: &Profile,
    state: &CharacterState,
) -> Result<()> {
    update_own_row(db, id, state).await?;
    monsters::replace(db, id, stored, &state.profile).await?;
    for (old, new) in lists(stored).into_iter().zip(lists(&state.profile)) {
        if old.rows == new.rows {
            continue;
        }
        let List { table, columns, rows } = new;
        let delete = format!("DELETE FROM {table} WHERE character_id = $1");
        query(AssertSqlSafe(delete)).bind(i64::from(id.0)).execute(&mut *db).await?;
        let rows = rows.into_iter().map(|mut cells| {
            cells.push(Cell::number(id.0));
            cells
        });
        insert(db, &format!("{table} ({columns}, character_id)"), rows).await?;
    }
    Ok(())
}

async fn update_own_row(
    db: &mut AnyConnection,
    id: CharacterId,
    state: &CharacterState,
) -> Result<()> {
    let Profile { purse, upgrades, journal, outfit, last_id, .. } = &state.profile;
    let report = state.unseen_report.as_ref().map(serde_json::to_string).transpose();
    let sql = "UPDATE characters
               SET in_run = $2, unseen_report = $3, gold = $4, essence = $5, gold_upgrade = $6,
                   essence_upgrade = $7, sense_upgrade = $8, last_id = $9, may_choose_first = $10,
                   runs_ended = $11, matches_played = $12, matches_won = $13, colour = $14,
                   hat = $15, lantern = $16
               WHERE id = $1";
    query(sql)
        .bind(i64::from(id.0))
        .bind(i64::from(state.is_in_run))
        .bind(report.map_err(|error| sqlx::Error::Encode(error.into()))?)
        .bind(i64::from(purse.gold))
        .bind(i64::from(purse.essence))
        .bind(i64::from(upgrades.gold))
        .bind(i64::from(upgrades.essence))
        .bind(i64::from(upgrades.sense))
        .bind(i64::from(*last_id))
        .bind(i64::from(journal.may_choose_first))
        .bind(i64::from(journal.runs))
        .bind(i64::from(journal.matches))
        .bind(i64::from(journal.match_wins))
        .bind(outfit.colour.as_ref().map(Key::as_str))
        .bind(outfit.hat.as_ref().map(Key::as_str))
        .bind(outfit.lantern.as_ref().map(Key::as_str))
        .execute(db)
        .await?;
    Ok(())
}

/// The rows that a profile has in one table, without the character's id.
struct List<'a> {
    table: &'static str,
    columns: &'static str,
    rows: Vec<Vec<Cell<'a>>>,
}

/// Every list of a profile but its monsters.
fn lists(profile: &Profile) -> [List<'_>; 7] {
    fn text(key: &Key) -> Cell<'_> {
        Cell::text(key.as_str())
    }
    let journal = &profile.journal;
    let chains = profile.chains.iter().zip(0i64..).map(|(chain, place)| {
        let charges = Cell::number(chain.charges);
        vec![Cell::number(chain.id.0), Cell::number(place), text(&chain.kind), charges]
    });
    let bestiary = profile.bestiary.iter().map(|(species, familiarity)| {
        vec![text(species), Cell::number(*familiarity == Familiarity::Caught)]
    });
    let bag = profile.bag.iter().zip(0i64..);
    let bag = bag.map(|(item, place)| vec![Cell::number(place), text(item)]);
    let stash = profile.stash.0.iter().map(|(item, count)| vec![text(item), Cell::number(*count)]);
    let badges = journal.badges.iter().map(|guardian| vec![text(guardian)]);
    let contracts = journal.contracts.iter().map(|(contract, record)| {
        vec![text(contract), Cell::number(record.times_finished), Cell::number(record.times_passed)]
    });
    let milestones = journal.milestones.iter().map(|milestone| vec![text(milestone)]);
    [
        List { table: "chains", columns: "id, place, kind, charges", rows: chains.collect() },
        List { table: "bestiary", columns: "species, caught", rows: bestiary.collect() },
        List { table: "bag", columns: "place, item", rows: bag.collect() },
        List { table: "stash", columns: "item, quantity", rows: stash.collect() },
        List { table: "badges", columns: "guardian", rows: badges.collect() },
        List {
            table: "contracts",
            columns: "contract, times_finished, times_passed",
            rows: contracts.collect(),
        },
        List { table: "milestones", columns: "milestone", rows: milestones.collect() },
    ]
}

/// Adds a run to the character's history. `revision` is that of the save that ended the run.
pub(crate) async fn add_run(
    db: &mut AnyConnection,
    id: CharacterId,
    revision: u32,
    run: &RunRecord,
) -> Result<()> {
    let sql = "INSERT INTO runs (character_id, revision, ended_unix_s, outcome, gold, essence,
                                 monsters_caught, monsters_lost)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
    query(sql)
        .bind(i64::from(id.0))
        .bind(i64::from(revision))
        .bind(now_s())
        .bind(run.end.key())
        .bind(i64::from(run.gold))
        .bind(i64::from(run.essence))
        .bind(i64::from(run.monsters_caught))
        .bind(i64::from(run.monsters_lost))
        .execute(db)
        .await?;
    Ok(())
}
