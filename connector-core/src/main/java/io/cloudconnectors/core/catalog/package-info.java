/** A connector's source and sink as one of SeaTunnel's catalogs. */
package io.cloudconnectors.core.catalog;
