//! The subcommands.

use crate::exit::Result;

macro_rules! commands {
    ($($variant:ident $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($variant(Box<$module::Args>),)*
        }

        impl Command {
            pub fn run(self) -> Result {
                match self {
                    $(Self::$variant(args) => $module::run(*args),)*
                }
            }
        }
    };
}

mod cover;
mod doctor;
mod init;
mod inspect;
mod inventory;
mod run;
mod schema;

commands! {
    Inspect inspect,
    Run run,
    Cover cover,
    Inventory inventory,
    Init init,
    Schema schema,
    Doctor doctor,
}
