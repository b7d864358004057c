//! Each character's record, which is its lifetime totals, and the leaderboards that rank them.

use gloam_server::AccessList;
use gloam_server::storage::{CharacterId, LEADERS, Leader, Record, Records};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Result, Row, query};

use super::rows::{self, Cell};
use super::sanctions;

/// Each ranking is a condition and an order. The table has an index that matches each.
const TAMER_RANKING: &str = "runs > 0 ORDER BY extractions DESC, catches DESC";
const RAIDER_RANKING: &str = "matches > 0 ORDER BY wins DESC, kills DESC";

/// Adds the result of a run or a match to the character's record.
pub(crate) async fn add(db: &mut AnyConnection, id: CharacterId, gain: Record) -> Result<()> {
    let mut total = of_character(db, id).await?.plus(gain);
    let delete = "DELETE FROM records WHERE character_id = $1";
    query(delete).bind(i64::from(id.0)).execute(&mut *db).await?;

    let mut columns = vec!["character_id"];
    let mut cells = vec![Cell::number(id.0)];
    for (column, count) in total.fields() {
        columns.push(column);
        cells.push(Cell::number(i64::try_from(*count).unwrap_or(i64::MAX)));
    }
    rows::insert(db, &format!("records ({})", columns.join(", ")), [cells]).await
}

/// The character's own record, and both leaderboards without the players who are banned.
pub(crate) async fn with_leaderboards(
    db: &mut AnyConnection,
    id: CharacterId,
    banned: &AccessList,
) -> Result<Records> {
    Ok(Records {
        own: of_character(db, id).await?,
        tamers: leaderboard(db, TAMER_RANKING, banned).await?,
        raiders: leaderboard(db, RAIDER_RANKING, banned).await?,
    })
}

/// A character that has finished nothing has no row, and its record is all zeros.
pub(crate) async fn of_character(db: &mut AnyConnection, id: CharacterId) -> Result<Record> {
    let sql = "SELECT * FROM records WHERE character_id = $1";
    match query(sql).bind(i64::from(id.0)).fetch_optional(db).await? {
        Some(row) => record(&row),
        None => Ok(Record::default()),
    }
}

/// SQL cannot tell whether a banned network contains an address, so banned players are filtered out
/// here. If too few remain, the query is repeated with a higher limit.
async fn leaderboard(
    db: &mut AnyConnection,
    ranking: &'static str,
    banned: &AccessList,
) -> Result<Vec<Leader>> {
    let sql = format!(
        "SELECT records.*, name, owner, address FROM records JOIN characters ON id = character_id
         LEFT JOIN addresses ON identity = owner
         WHERE {ranking}, character_id LIMIT $1"
    );
    let mut limit = 2 * LEADERS;
    loop {
        let best = query(AssertSqlSafe(sql.clone())).bind(limit as i64).fetch_all(&mut *db).await?;
        let mut leaders = Vec::new();
        for row in best.iter().filter(|row| !is_banned(row, banned)).take(LEADERS) {
            leaders.push(Leader { name: row.try_get("name")?, record: record(row)? });
        }
        let has_read_all = best.len() < limit;
        if leaders.len() == LEADERS || has_read_all {
            return Ok(leaders);
        }
        limit *= 8;
    }
}

fn is_banned(row: &AnyRow, banned: &AccessList) -> bool {
    let text = |column| row.try_get::<&str, _>(column).unwrap_or_default();
    sanctions::covers(banned, text("owner"), text("address").parse().ok())
}

fn record(row: &AnyRow) -> Result<Record> {
    let mut record = Record::default();
    for (column, count) in record.fields() {
        *count = rows::integer(row, column)?;
    }
    Ok(record)
}
