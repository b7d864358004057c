//! Which characters the running servers have open, and the address that each player last came from.
//!
//! A prune spares open characters. The addresses let a ban of an address be matched with players
//! who are offline.

use std::net::IpAddr;

use gloam_netcode::transport::address_bucket;
use gloam_server::storage::{CharacterId, Visit};
use sqlx::{AnyConnection, Result, query, query_as, query_scalar};

use super::{load, rows, save};
use crate::calendar::now_s;

/// An address is deleted this long after its player's last visit.
const ADDRESS_RETENTION_S: i64 = 90 * 86_400;

/// The key that two addresses share if a ban of one covers the other: an IPv4 address itself, or
/// the /64 prefix of an IPv6 address.
pub fn network_of(address: IpAddr) -> IpAddr {
    address_bucket(address).unwrap_or(address.to_canonical())
}

pub(crate) async fn record(db: &mut AnyConnection, lease_id: i64, visits: &[Visit]) -> Result<()> {
    for visit in visits {
        let owner = visit.player.to_string();
        set_open_character(db, lease_id, &owner, visit.character).await?;
        if let Some(address) = visit.address
            && load::count_owned(db, &owner).await? > 0
        {
            set_address(db, &owner, address.to_canonical()).await?;
        }
    }
    forget_old_addresses(db).await
}

/// Deletes the open characters of servers that have no lease, and the addresses that have expired.
/// A server on SQLite never has a lease, so a server may call this only as it starts.
pub(crate) async fn forget_stale(db: &mut AnyConnection) -> Result<()> {
    let sql = "DELETE FROM open_characters WHERE lease_id NOT IN (SELECT id FROM leases)";
    query(sql).execute(&mut *db).await?;
    forget_old_addresses(db).await
}

/// Deletes the address of an identity that no longer has any character.
pub(crate) async fn forget_address_if_unused(db: &mut AnyConnection, owner: &str) -> Result<()> {
    let sql = "DELETE FROM addresses
               WHERE identity = $1 AND NOT EXISTS (SELECT 1 FROM characters WHERE owner = $1)";
    query(sql).bind(owner).execute(db).await?;
    Ok(())
}

async fn forget_old_addresses(db: &mut AnyConnection) -> Result<()> {
    let cutoff_s = now_s() - ADDRESS_RETENTION_S;
    query("DELETE FROM addresses WHERE seen_s < $1").bind(cutoff_s).execute(db).await?;
    Ok(())
}

/// Notes which character this server has open for `owner`. The one that was open before counts as
/// last seen now, however long ago it was opened.
async fn set_open_character(
    db: &mut AnyConnection,
    lease_id: i64,
    owner: &str,
    character: Option<CharacterId>,
) -> Result<()> {
    let sql =
        "DELETE FROM open_characters WHERE lease_id = $1 AND owner = $2 RETURNING character_id";
    let closed = query(sql).bind(lease_id).bind(owner).fetch_all(&mut *db).await?;
    for row in closed {
        save::mark_seen(db, CharacterId(rows::integer(&row, "character_id")?)).await?;
    }
    if let Some(CharacterId(id)) = character {
        let sql = "INSERT INTO open_characters (lease_id, owner, character_id)
                   SELECT $1, owner, id FROM characters WHERE owner = $2 AND id = $3";
        query(sql).bind(lease_id).bind(owner).bind(i64::from(id)).execute(db).await?;
    }
    Ok(())
}

/// Stores the player's address. Logs a warning if it is new for them and a banned player last came
/// from there, since that may be the same person with a new identity.
async fn set_address(db: &mut AnyConnection, owner: &str, address: IpAddr) -> Result<()> {
    let network = network_of(address).to_string();
    let sql = "SELECT network FROM addresses WHERE identity = $1";
    let last_network: Option<String> =
        query_scalar(sql).bind(owner).fetch_optional(&mut *db).await?;
    if last_network.as_ref() != Some(&network)
        && let Some((banned, banned_name)) = banned_player_at(db, &network, owner).await?
    {
        tracing::warn!(
            identity = %owner, %address, %banned, banned_name,
            "a player came from the last address of a banned one"
        );
    }
    let sql = "INSERT INTO addresses (identity, address, network, seen_s) VALUES ($1, $2, $3, $4)
               ON CONFLICT (identity) DO UPDATE SET address = $2, network = $3, seen_s = $4";
    query(sql)
        .bind(owner)
        .bind(address.to_string())
        .bind(&network)
        .bind(now_s())
        .execute(db)
        .await?;
    Ok(())
}

/// The identity and name of a banned player, other than `visitor`, who last came from `network`.
async fn banned_player_at(
    db: &mut AnyConnection,
    network: &str,
    visitor: &str,
) -> Result<Option<(String, String)>> {
    let sql = "SELECT target, name FROM bans JOIN addresses ON identity = target
               WHERE network = $1 AND target <> $2 AND (ends_s IS NULL OR ends_s > $3) LIMIT 1";
    query_as(sql).bind(network).bind(visitor).bind(now_s()).fetch_optional(db).await
}
