//! Keeps a running count within one of the [limits](crate::limits).

use fixmunk_parts::Cause;

pub struct Budget {
    what: &'static str,
    limit: u64,
    spent: u64,
}

impl Budget {
    pub fn new(what: &'static str, limit: u64) -> Self {
        Self { what, limit, spent: 0 }
    }

    pub fn spend(&mut self, amount: u64) -> Result<(), Cause> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent > self.limit {
            let Self { what, limit, .. } = self;
            return Err(Cause::invalid(format_args!("a map may have at most {limit} {what}")));
        }
        Ok(())
    }
}
