//! Boilerplate that many types share.

/// Writes builder methods, each of which sets the field of the same name.
macro_rules! setters {
    (in $part:ident; $($(#[$doc:meta])* $field:ident: $type:ty),* $(,)?) => {
        $(setters!(@one $(#[$doc])* $field: $type => $part.$field);)*
    };
    (@one $(#[$doc:meta])* $name:ident: $type:ty => $($path:ident).+) => {
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $name: impl Into<$type>) -> Self {
            let value: $type = $name.into();
            self.$($path).+ = value.into();
            self
        }
    };
    ($($(#[$doc:meta])* $field:ident: $type:ty),* $(,)?) => {
        $(setters!(@one $(#[$doc])* $field: $type => $field);)*
    };
}

/// Implements `Clone` with a `clone_from` that reuses every field's buffers, which `derive` does not.
macro_rules! clone_in_place {
    ($name:ident $(<$param:ident>)? { $($field:ident),* $(,)? }) => {
        impl $(<$param: Clone>)? Clone for $name $(<$param>)? {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

/// `[0, 1].map(|side| value)`, written out so that the hot paths never pay for a call.
macro_rules! both {
    ($side:ident => $value:expr) => {
        [
            {
                let $side = 0_usize;
                $value
            },
            {
                let $side = 1_usize;
                $value
            },
        ]
    };
}

pub(crate) use {both, clone_in_place, setters};
