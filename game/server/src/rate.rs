//! Limits on how often something may happen.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use gloam_netcode::transport::household;

/// Addresses whose recent events are remembered. Past it, the one nearest to forgiven is dropped.
const MAX_HOUSEHOLDS: usize = 4096;

/// Up to `burst` events at once, and as many again in each `period`.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    burst: u32,
    period: Duration,
}

impl Rate {
    pub const fn new(burst: u32, period: Duration) -> Self {
        Self { burst, period }
    }
}

/// When the events so far will have been paid for.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Debt(Duration);

impl Debt {
    /// Counts an event, if the rate has room for it.
    pub fn allows(&mut self, rate: Rate, now: Duration) -> bool {
        let Some(price) = rate.period.checked_div(rate.burst) else { return false };
        let paid_at = self.0.max(now) + price;
        let allowed = paid_at <= now + rate.period;
        if allowed {
            self.0 = paid_at;
        }
        allowed
    }
}

/// A rate for each household. Loopback has none.
pub(crate) struct HouseholdLimit {
    rate: Rate,
    debts: BTreeMap<IpAddr, Debt>,
}

impl HouseholdLimit {
    pub fn new(rate: Rate) -> Self {
        Self { rate, debts: BTreeMap::new() }
    }

    pub fn is_spent(&self, now: Duration, address: IpAddr) -> bool {
        let debt = household(address).and_then(|household| self.debts.get(&household).copied());
        debt.is_some_and(|mut debt| !debt.allows(self.rate, now))
    }

    pub fn allows(&mut self, now: Duration, address: IpAddr) -> bool {
        let Some(household) = household(address) else { return true };
        if self.debts.len() >= MAX_HOUSEHOLDS
            && let Some((&least, _)) = self.debts.iter().min_by_key(|(_, debt)| **debt)
        {
            self.debts.remove(&least);
        }
        self.debts.entry(household).or_default().allows(self.rate, now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_limit_allows_its_burst_and_then_its_rate() {
        let (rate, mut debt) = (Rate::new(40, 4 * SECOND), Debt::default());
        let mut allowed_at = |s| (0..100).filter(|_| debt.allows(rate, s * SECOND)).count();
        assert_eq!([allowed_at(5), allowed_at(6), allowed_at(60)], [40, 10, 40]);
    }

    #[test]
    fn a_household_shares_one_limit_and_loopback_has_none() {
        let mut limit = HouseholdLimit::new(Rate::new(1, SECOND));
        let addresses = ["2001:db8::1", "2001:db8::2", "2001:db8:1::1", "::1", "::1"];
        let allowed = addresses.map(|address| limit.allows(SECOND, address.parse().unwrap()));
        assert_eq!(allowed, [true, false, true, true, true]);
    }

    #[test]
    fn many_households_do_not_grow_the_table() {
        let mut limit = HouseholdLimit::new(Rate::new(1, SECOND));
        for host in 0..MAX_HOUSEHOLDS as u32 + 10 {
            assert!(limit.allows(SECOND, IpAddr::V4((0x0a00_0000 + host).into())));
        }
        assert_eq!(limit.debts.len(), MAX_HOUSEHOLDS);
    }
}
