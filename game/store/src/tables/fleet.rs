//! The row in which each server of a fleet publishes its heartbeat. The row is deleted when that
//! server's lease ends.
//!
//! The table is `postings`. Its column `bulletin` holds the encoded heartbeat in hex, and `roll`
//! holds the list of the server's players in JSON.

use std::collections::BTreeMap;

use gloam_protocol::Message;
use gloam_server::{Heartbeat, HeartbeatRow, PlayerInfo};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Result, Row, query, query_as, raw_sql};

/// Writes this server's row. If `players` is `None`, the stored list of players stays.
pub(crate) async fn publish(
    db: &mut AnyConnection,
    fleet: &str,
    lease_id: i64,
    own: &HeartbeatRow,
    players: Option<&[PlayerInfo]>,
) -> Result<()> {
    // The next heartbeat replaces this one in a moment, so the commit need not wait for the disk.
    raw_sql("SET LOCAL synchronous_commit = off").execute(&mut *db).await?;
    let sql = "INSERT INTO postings (number, fleet, lease_id, beat, game_release, address, bulletin, roll)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
               ON CONFLICT (number) DO UPDATE
               SET beat = $4, address = $6, bulletin = $7, roll = COALESCE($8, postings.roll)";
    let heartbeat_bytes = own.heartbeat.as_ref().map(Heartbeat::encode).unwrap_or_default();
    let players_json = players
        .map(serde_json::to_string)
        .transpose()
        .map_err(|error| sqlx::Error::Encode(error.into()))?;
    query(sql)
        .bind(own.number.cast_signed())
        .bind(fleet)
        .bind(lease_id)
        .bind(own.beat.cast_signed())
        .bind(&own.release)
        .bind(&own.address)
        .bind(hex::encode(heartbeat_bytes))
        .bind(players_json)
        .execute(db)
        .await?;
    Ok(())
}

/// The rows of the fleet's other servers. The encoding of a heartbeat differs between releases, so
/// only those of this server's release are decoded.
pub(crate) async fn siblings(
    db: &mut AnyConnection,
    fleet: &str,
    own: &HeartbeatRow,
) -> Result<Vec<HeartbeatRow>> {
    let sql = "SELECT number, beat, game_release, address, bulletin FROM postings
               WHERE fleet = $1 AND number <> $2";
    let sibling = |row: AnyRow| {
        let release: String = row.try_get("game_release")?;
        let heartbeat =
            if release == own.release { decode_heartbeat(row.try_get("bulletin")?) } else { None };
        Ok(HeartbeatRow {
            number: row.try_get::<i64, _>("number")?.cast_unsigned(),
            beat: row.try_get::<i64, _>("beat")?.cast_unsigned(),
            release,
            address: row.try_get("address")?,
            heartbeat,
        })
    };
    query(sql).bind(fleet).bind(own.number.cast_signed()).try_map(sibling).fetch_all(db).await
}

fn decode_heartbeat(hex_digits: &str) -> Option<Heartbeat> {
    Heartbeat::decode(&hex::decode(hex_digits).ok()?).ok()
}

/// The players on each of the fleet's servers, by the server's address. A server that has restarted
/// can have two rows for a while, and then the newer row counts.
pub(crate) async fn players_by_server(
    db: &mut AnyConnection,
    fleet: &str,
) -> Result<BTreeMap<String, Vec<PlayerInfo>>> {
    let sql = "SELECT address, COALESCE(roll, '') FROM postings WHERE fleet = $1 ORDER BY number";
    let rows: Vec<(String, String)> = query_as(sql).bind(fleet).fetch_all(db).await?;
    let mut players = BTreeMap::new();
    for (address, json) in rows {
        players.insert(address, serde_json::from_str(&json).unwrap_or_default());
    }
    Ok(players)
}
