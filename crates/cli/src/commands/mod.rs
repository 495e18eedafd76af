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

mod bot;
mod catalogue;
mod diff;
mod import;
mod inspect;
mod migrate;
mod recover;
mod render;
mod run;
mod sample;
mod schema;
mod serve;
mod trace;
mod verify;

commands! {
    Sample => sample,
    Run => run,
    Render => render,
    Import => import,
    Verify => verify,
    Diff => diff,
    Inspect => inspect,
    Migrate => migrate,
    Recover => recover,
    Serve => serve,
    Bot => bot,
    Trace => trace,
    Catalogue => catalogue,
    Schema => schema,
}
