//! The commands, one a file. Each has its `Args`, whose comment is its help, and a `run`.

use crate::failure::{Failure, Status};

macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($variant($module::Args),)*
        }

        impl Command {
            pub fn run(self) -> Result<Status, Failure> {
                match self {
                    $(Self::$variant(args) => args.run(),)*
                }
            }
        }
    };
}

mod catalogue;
mod import;
mod run;
mod schema;
mod trace;

commands! {
    Run => run,
    Import => import,
    Trace => trace,
    Catalogue => catalogue,
    Schema => schema,
}
