//! Each character's record, and the leaderboards.

use gloam_server::AccessList;
use gloam_server::storage::{CharacterId, LEADERS, Leader, Record, Records};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Result, Row, query};

use super::{bans, read, rows};

pub async fn add(db: &mut AnyConnection, id: CharacterId, gain: Record) -> Result<()> {
    let mut total = own(db, id).await?.plus(gain);
    query("DELETE FROM records WHERE character_id = $1")
        .bind(i64::from(id.0))
        .execute(&mut *db)
        .await?;
    let fields =
        total.fields().map(|(column, count)| (column, i64::try_from(*count).unwrap_or(i64::MAX)));
    let target = format!("records (character_id, {})", fields.map(|field| field.0).join(", "));
    let cells = [i64::from(id.0)].into_iter().chain(fields.map(|field| field.1)).map(rows::number);
    rows::insert(db, &target, [cells.collect()]).await
}

pub async fn read(db: &mut AnyConnection, id: CharacterId, banned: &AccessList) -> Result<Records> {
    Ok(Records {
        own: own(db, id).await?,
        tamers: leaders(db, "runs > 0 ORDER BY extractions DESC, catches DESC", banned).await?,
        raiders: leaders(db, "matches > 0 ORDER BY wins DESC, kills DESC", banned).await?,
    })
}

pub async fn own(db: &mut AnyConnection, id: CharacterId) -> Result<Record> {
    let found = query("SELECT * FROM records WHERE character_id = $1").bind(i64::from(id.0));
    found.fetch_optional(db).await?.as_ref().map_or(Ok(Record::default()), record)
}

/// `ranking` has an index to match. SQL cannot tell which network holds an address, so this reads
/// further down the ranking until it has enough players who are not banned.
async fn leaders(
    db: &mut AnyConnection,
    ranking: &'static str,
    banned: &AccessList,
) -> Result<Vec<Leader>> {
    let sql = format!(
        "SELECT records.*, name, owner, address FROM records JOIN characters ON id = character_id
         LEFT JOIN addresses ON identity = owner
         WHERE {ranking}, character_id LIMIT $1"
    );
    let leader = |row: &AnyRow| Ok(Leader { name: row.try_get("name")?, record: record(row)? });
    let mut limit = 2 * LEADERS;
    loop {
        let best = query(AssertSqlSafe(sql.clone())).bind(limit as i64).fetch_all(&mut *db).await?;
        let welcome = best.iter().filter(|row| !is_banned(row, banned));
        let leaders = welcome.take(LEADERS).map(leader).collect::<Result<Vec<_>>>()?;
        if leaders.len() == LEADERS || best.len() < limit {
            return Ok(leaders);
        }
        limit *= 8;
    }
}

fn is_banned(row: &AnyRow, banned: &AccessList) -> bool {
    let text = |column| row.try_get::<&str, _>(column).unwrap_or_default();
    bans::covers(banned, text("owner"), text("address").parse().ok())
}

fn record(row: &AnyRow) -> Result<Record> {
    let mut record = Record::default();
    for (column, count) in record.fields() {
        *count = read::number(row, column)?;
    }
    Ok(record)
}
