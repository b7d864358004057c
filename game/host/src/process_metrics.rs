//! Prometheus's standard metrics of a process, which are measured at each scrape.

use std::fmt;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric};
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;

#[derive(Debug)]
pub struct ProcessMetrics {
    pub started_unix_s: i64,
}

impl Collector for ProcessMetrics {
    fn encode(&self, mut encoder: DescriptorEncoder<'_>) -> fmt::Result {
        let mut put = |name, help, metric: &dyn EncodeMetric| {
            metric.encode(encoder.encode_descriptor(name, help, None, metric.metric_type())?)
        };
        put("process_start_time_seconds", "Unix time.", &ConstGauge::new(self.started_unix_s))?;
        if let Ok(time) = cpu_time::ProcessTime::try_now() {
            let seconds = ConstCounter::new(time.as_duration().as_secs_f64());
            put("process_cpu_seconds", "User and system time, over all threads.", &seconds)?;
        }
        if let Some(memory) = memory_stats::memory_stats() {
            let bytes = ConstGauge::new(memory.physical_mem as i64);
            put("process_resident_memory_bytes", "Memory in use.", &bytes)?;
        }
        Ok(())
    }
}
