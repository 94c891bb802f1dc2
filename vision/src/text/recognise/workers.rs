//! The OCR threads and engines, and the cache of their results.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::time::Instant;

use lru::LruCache;
use rayon::{ThreadPool, ThreadPoolBuilder};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::engine::Engine;
use super::{OcrResult, Patch, languages, recognise};
use crate::Error;

/// Each thread keeps an engine busy, and each engine holds its own copy of the model.
const MAX_THREADS: usize = 8;
const PRELOADED_ENGINES: usize = 2;
/// Idle engines are kept for about this many languages.
const LANGUAGES_KEPT: usize = languages::MAX_COMBINED;
const CACHE_CAPACITY: NonZeroUsize = NonZeroUsize::new(8192).unwrap();

/// The hash of a box's pixels and language.
type Key = u128;

#[derive(Default)]
pub(in crate::text) struct Workers {
    /// Apart from rayon's global pool, so that no screenshot waits behind a page of text.
    pool: OnceLock<Result<ThreadPool, Error>>,
    first_use: OnceLock<()>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// With their languages, the most recently used last.
    idle_engines: Mutex<Vec<(Arc<str>, Engine)>>,
    ocr_results: Mutex<Option<LruCache<Key, Arc<OcrResult>>>>,
    installed: Mutex<Vec<String>>,
}

impl Workers {
    /// The first time, starts loading engines for a language. The first screen of a wait is often still empty, so
    /// they are ready when its text comes.
    pub fn prepare(&self, language: &str) -> Result<(), Error> {
        let pool = self.pool()?;
        self.first_use.get_or_init(|| {
            for _ in 0..pool.current_num_threads().min(PRELOADED_ENGINES) {
                let (shared, language) = (self.shared.clone(), Arc::from(language));
                // A failure comes again, and is reported, with the first box.
                pool.spawn_fifo(move || {
                    Engine::load(&language).into_iter().for_each(|engine| shared.keep(&language, engine))
                });
            }
        });
        Ok(())
    }

    fn pool(&self) -> Result<&ThreadPool, Error> {
        self.pool.get_or_init(start_pool).as_ref().map_err(Error::clone)
    }

    /// The installed languages. They are listed again unless they are `enough`, since one may have been added meanwhile.
    pub fn installed(&self, enough: impl Fn(&[String]) -> bool) -> Result<Vec<String>, Error> {
        let mut installed = lock(&self.shared.installed);
        if installed.is_empty() || !enough(&installed) {
            *installed = languages::installed()?;
        }
        Ok(installed.clone())
    }

    /// Checks a language, or several joined by `+`.
    pub fn check(&self, language: &str) -> Result<(), Error> {
        languages::check(language, &self.installed(|installed| languages::check(language, installed).is_ok())?)
    }

    /// A result for each box, or `None` for those that missed the deadline.
    pub fn read(
        &self,
        patches: &[&Arc<Patch>],
        language: &str,
        deadline: Instant,
    ) -> Result<Vec<Option<Arc<OcrResult>>>, Error> {
        let keys: Vec<Key> = patches.iter().map(|patch| key(patch, language)).collect();
        let mut known: HashMap<Key, Arc<OcrResult>> =
            keys.iter().filter_map(|key| Some((*key, self.shared.cached(*key)?))).collect();
        let mut unread: Vec<_> = keys
            .iter()
            .copied()
            .zip(patches.iter().copied().cloned())
            .filter(|(key, _)| !known.contains_key(key))
            .collect();
        // Short boxes first: they are the labels, and the quickest.
        unread.sort_by_key(|(key, patch)| (patch.pixels.width(), *key));
        unread.dedup_by_key(|(key, _)| *key);
        if !unread.is_empty() {
            known.extend(self.read_uncached(unread, language.into(), deadline)?);
        }
        Ok(keys.iter().map(|key| known.get(key).cloned()).collect())
    }

    /// Queues only a few boxes at a time, so that callers take turns and little runs on after a deadline.
    fn read_uncached(
        &self,
        boxes: Vec<(Key, Arc<Patch>)>,
        language: Arc<str>,
        deadline: Instant,
    ) -> Result<Vec<(Key, Arc<OcrResult>)>, Error> {
        let pool = self.pool()?;
        let (sender, results) = mpsc::channel();
        // Only jobs hold senders, so the results end when the last job has.
        let mut jobs = boxes.into_iter().map(move |job| (job, sender.clone())).collect::<Vec<_>>().into_iter();
        let queue = |((key, patch), sender): ((Key, Arc<Patch>), mpsc::Sender<_>)| {
            let (shared, language) = (self.shared.clone(), language.clone());
            // The result is cached even if the caller has given up by then.
            pool.spawn_fifo(move || drop(sender.send(shared.read(key, &patch, language).map(|read| (key, read)))));
        };
        jobs.by_ref().take(2 * pool.current_num_threads()).for_each(queue);

        let mut ocr_results = Vec::new();
        while let Some(timeout) = deadline.checked_duration_since(Instant::now())
            && let Ok(result) = results.recv_timeout(timeout)
        {
            ocr_results.push(result?);
            jobs.next().into_iter().for_each(queue);
        }
        Ok(ocr_results)
    }
}

impl Shared {
    fn cached(&self, key: Key) -> Option<Arc<OcrResult>> {
        lock(&self.ocr_results).as_mut()?.get(&key).cloned()
    }

    fn read(&self, key: Key, patch: &Patch, language: Arc<str>) -> Result<Arc<OcrResult>, Error> {
        // Another caller may have had the same box read while this one was queued.
        if let Some(ocr) = self.cached(key) {
            return Ok(ocr);
        }
        let mut engine = self.take_engine(&language).map_or_else(|| Engine::load(&language), Ok)?;
        let ocr = Arc::new(recognise(&mut engine, patch));
        lock(&self.ocr_results).get_or_insert_with(|| LruCache::new(CACHE_CAPACITY)).put(key, ocr.clone());
        self.keep(&language, engine);
        Ok(ocr)
    }

    fn keep(&self, language: &Arc<str>, engine: Engine) {
        let mut idle = lock(&self.idle_engines);
        idle.push((language.clone(), engine));
        if idle.len() > LANGUAGES_KEPT * rayon::current_num_threads() {
            idle.remove(0);
        }
    }

    fn take_engine(&self, language: &str) -> Option<Engine> {
        let mut idle = lock(&self.idle_engines);
        let index = idle.iter().rposition(|(loaded, _)| **loaded == *language)?;
        Some(idle.remove(index).1)
    }
}

fn start_pool() -> Result<ThreadPool, Error> {
    ThreadPoolBuilder::new()
        .num_threads(std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS))
        .thread_name(|index| format!("read-text-{index}"))
        // Without a handler, one box's panic would abort every display. Its page comes out incomplete instead.
        .panic_handler(drop)
        .build()
        .map_err(|cause| Error::Internal(format!("Cannot start the threads that read text: {cause}.")))
}

fn key(patch: &Patch, language: &str) -> Key {
    let shape = u64::from(patch.pixels.width()) << 32 | u64::from(patch.baseline);
    let around = patch.surroundings.map_or(0, |colour| xxh3_64(&colour));
    xxh3_128_with_seed(&patch.pixels, xxh3_64(language.as_bytes()) ^ shape ^ around ^ (patch.attempt as u64) << 24)
}

/// The guarded data is consistent between any two statements, so poisoning can be ignored.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
