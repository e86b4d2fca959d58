//! The VM that a run asks for.

use std::fmt;

use argus_core::{engine::EngineKind, pins::Pin, ports::Offer, release::Release};

use crate::{args::ChainArgs, react_native::ReactNative};

pub(crate) struct Wanted {
    /// From `--engine`: a VM of the other engine is never used.
    pub(crate) engine: Option<EngineKind>,
    pub(crate) pin: Option<Pin>,
    pub(crate) react_native: Option<String>,
    rivals: Vec<String>,
}

impl Wanted {
    pub(crate) fn new(args: &ChainArgs, react_native: Option<&ReactNative>) -> Self {
        let pins = react_native.map(|installed| &installed.pins);
        let pin =
            pins.and_then(|pins| args.engine.map_or(pins.shipped(), |engine| pins.of(engine)));
        Self {
            engine: args.engine,
            pin: pin.cloned(),
            react_native: pins.map(|pins| pins.react_native.clone()),
            rivals: react_native.map(|installed| installed.rivals.clone()).unwrap_or_default(),
        }
    }

    pub(crate) fn allows(&self, offer: &Offer) -> bool {
        let offered = offer.identity.as_ref().map(|(engine, _)| *engine);
        self.engine.zip(offered).is_none_or(|(wanted, offered)| wanted == offered)
    }

    /// Best first: nearest to the pin and of its engine, or newest when there is no pin.
    pub(crate) fn sort<T>(&self, offers: &mut [(T, Offer)]) {
        if let Some(pin) = &self.pin {
            offers.sort_by_key(|(_, offer)| {
                let identity = offer.identity.as_ref();
                identity.map(|(engine, release)| {
                    (*engine != pin.engine, release.distance_to(&pin.release))
                })
            });
        } else {
            offers.sort_by_key(|(_, offer)| {
                std::cmp::Reverse(
                    offer.identity.as_ref().map(|(engine, release)| (*engine, release.rank())),
                )
            });
        }
    }

    /// A run has one VM, so it cannot serve installs of React Native that pin different ones.
    pub(crate) fn conflict(&self) -> Option<String> {
        (!self.rivals.is_empty()).then(|| {
            format!(
                "this run follows React Native {}, but {}: run Argus in that package",
                self.react_native.as_deref().unwrap_or_default(),
                self.rivals.join(", and "),
            )
        })
    }

    /// Why a VM is not the pinned one, and how to get that. `None` when it is.
    pub(crate) fn shortfall(&self, engine: EngineKind, release: &Release) -> Option<String> {
        let pin =
            self.pin.as_ref().filter(|pin| (pin.engine, &pin.release) != (engine, release))?;
        let (pinned, flag) = (&pin.release, self.engine_flag());
        Some(format!(
            "the app ships Hermes {pinned}, but the VM is Hermes {release}: run `argus provision --provision{flag}`"
        ))
    }

    /// For a command that is to want the same VM.
    pub(crate) fn engine_flag(&self) -> String {
        self.engine.map(|engine| format!(" --engine {engine}")).unwrap_or_default()
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.pin, self.engine) {
            (Some(pin), _) => write!(formatter, "Hermes {} ({})", pin.release, pin.engine),
            (None, Some(engine)) => write!(formatter, "Hermes ({engine})"),
            (None, None) => formatter.write_str("Hermes"),
        }
    }
}
