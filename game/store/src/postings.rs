//! The row that each server of a fleet keeps of itself. It lasts as long as that server's lease.

use gloam_protocol::Message;
use gloam_server::{Heartbeat, PlayerInfo, Posting};
use sqlx::{AnyConnection, Result, query, query_as, raw_sql};

/// Gives those of its siblings.
pub async fn post(
    db: &mut AnyConnection,
    (fleet, lease_id): (&str, i64),
    own: &Posting,
    roll: Option<&Vec<PlayerInfo>>,
) -> Result<Vec<Posting>> {
    // The next one replaces it in a moment, so it is not worth a flush of the disk.
    raw_sql("SET LOCAL synchronous_commit = off").execute(&mut *db).await?;
    let sql = "INSERT INTO postings (number, fleet, lease_id, beat, game_release, address, bulletin, roll)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
               ON CONFLICT (number) DO UPDATE
               SET beat = $4, address = $6, bulletin = $7, roll = COALESCE($8, postings.roll)";
    let roll =
        roll.map(serde_json::to_string).transpose().map_err(|it| sqlx::Error::Encode(it.into()))?;
    query(sql)
        .bind(own.number.cast_signed())
        .bind(fleet)
        .bind(lease_id)
        .bind(own.beat.cast_signed())
        .bind(&own.release)
        .bind(&own.address)
        .bind(hex::encode(own.bulletin.as_ref().map(Heartbeat::encode).unwrap_or_default()))
        .bind(roll)
        .execute(&mut *db)
        .await?;

    let sql = "SELECT number, beat, game_release, address, bulletin FROM postings WHERE fleet = $1 AND number <> $2";
    let rows = query_as(sql).bind(fleet).bind(own.number.cast_signed()).fetch_all(db).await?;
    let posting =
        |(number, beat, release, address, bulletin): (i64, i64, String, String, String)| {
            let bytes = hex::decode(bulletin).ok().filter(|_| release == own.release);
            let bulletin = bytes.and_then(|bytes| Heartbeat::decode(&bytes).ok());
            Posting {
                number: number.cast_unsigned(),
                beat: beat.cast_unsigned(),
                release,
                address,
                bulletin,
            }
        };
    Ok(rows.into_iter().map(posting).collect())
}

/// The players of each of a fleet's servers, by its address. The newest server comes last.
pub async fn rolls(db: &mut AnyConnection, fleet: &str) -> Result<Vec<(String, Vec<PlayerInfo>)>> {
    let sql = "SELECT address, COALESCE(roll, '') FROM postings WHERE fleet = $1 ORDER BY number";
    let rows: Vec<(String, String)> = query_as(sql).bind(fleet).fetch_all(db).await?;
    Ok(rows
        .into_iter()
        .map(|(address, roll)| (address, serde_json::from_str(&roll).unwrap_or_default()))
        .collect())
}
