// What Microsoft's two Node clients must be able to do with the embedded service. OtherClientsTest runs it.
const assert = require("node:assert/strict");
const { promisify } = require("node:util");
const tables = require("@azure/data-tables");
const older = require("azure-storage");

const connectionString = process.argv[2];
const setting = (name) => connectionString.match(`${name}=([^;]*)`)[1];
const options = { allowInsecureConnection: true };
const key = new tables.AzureNamedKeyCredential(setting("AccountName"), setting("AccountKey"));
const service = tables.TableServiceClient.fromConnectionString(connectionString, options);
const inAnHour = new Date(Math.floor(Date.now() / 1000 + 3600) * 1000);

async function all(rows) {
  const found = [];
  for await (const row of rows) found.push(row);
  return found;
}

function signed(table, terms) {
  const sas = tables.generateTableSas(table.tableName, key, terms);
  return new tables.TableClient(setting("TableEndpoint"), table.tableName, new tables.AzureSASCredential(sas), options);
}

const contract = {
  async types(table) {
    const row = {
      partitionKey: "o'k 営 +%",
      rowKey: "",
      text: '営業 "x"',
      int: 1,
      double: 1.5e300,
      flag: true,
      long: 2n ** 63n - 1n,
      time: new Date("2020-01-02T03:04:05.678Z"),
      guid: { type: "Guid", value: "debc44d5-04a9-42ea-ab2f-4e2cb49ff833" },
      bytes: Buffer.from([0, 255]),
    };
    await table.createEntity(row);
    const read = await table.getEntity(row.partitionKey, row.rowKey);
    for (const name of Object.keys(row)) assert.deepEqual(read[name], row[name]);

    await table.updateEntity({ ...row, int: 2 }, "Merge", { etag: read.etag });
    await assert.rejects(table.updateEntity(row, "Replace", { etag: read.etag }), { statusCode: 412 });
    await table.deleteEntity(row.partitionKey, row.rowKey);
    await assert.rejects(table.getEntity(row.partitionKey, row.rowKey), { statusCode: 404 });
  },

  async paging(table) {
    for (let n = 0; n < 25; n++) await table.createEntity({ partitionKey: `p${n % 3}`, rowKey: `r${n}`, n });
    const rows = table.listEntities({ queryOptions: { filter: tables.odata`n ge ${5}`, select: ["n"] } });
    const pages = await all(rows.byPage({ maxPageSize: 7 }));
    assert.ok(pages.length >= 3);
    assert.equal(new Set(pages.flat().map((row) => row.n)).size, 20);
    assert.ok((await all(service.listTables())).some((each) => each.name === table.tableName));
  },

  async transactions(table) {
    const row = (rowKey) => ({ partitionKey: "p", rowKey });
    const done = await table.submitTransaction([
      ["create", row("1")],
      ["upsert", row("2")],
    ]);
    assert.ok(done.getResponseForEntity("1").etag);
    await assert.rejects(
      table.submitTransaction([
        ["delete", row("2")],
        ["create", row("1")],
      ]),
      { code: "EntityAlreadyExists", message: /^1:/ },
    );
    assert.equal((await all(table.listEntities())).length, 2);
  },

  async signatures(table) {
    for (const partitionKey of ["a", "b"]) await table.createEntity({ partitionKey, rowKey: "r" });
    const reader = signed(table, { permissions: { query: true }, expiresOn: inAnHour, startPartitionKey: "b" });
    assert.equal((await all(reader.listEntities())).length, 1);
    await assert.rejects(reader.deleteEntity("b", "r"), { statusCode: 403 });
  },

  async policies(table) {
    const policies = [{ id: "readers", accessPolicy: { expiry: inAnHour, permission: "r" } }];
    await table.setAccessPolicy(policies);
    const [stored] = await table.getAccessPolicy();
    assert.deepEqual([stored.id, stored.accessPolicy.expiry], ["readers", inAnHour]);
    const reader = signed(table, { identifier: "readers" });
    assert.deepEqual(await all(reader.listEntities()), []);
    await table.setAccessPolicy([]);
    await assert.rejects(all(reader.listEntities()), { statusCode: 403 });

    await service.setProperties({ minuteMetrics: { version: "1.0", enabled: true, includeAPIs: false } });
    assert.equal((await service.getProperties()).minuteMetrics.enabled, true);
  },

  async olderBatches(table) {
    const client = older.createTableService(connectionString);
    const execute = promisify(client.executeBatch.bind(client));
    const writes = new older.TableBatch();
    for (const _ of ["1", "2"])
      writes.insertEntity({ PartitionKey: { _: "p" }, RowKey: { _ }, Big: { _: "7", $: "Edm.Int64" } });
    assert.equal(
      (await execute(table.tableName, writes)).filter((result) => result.entity[".metadata"].etag).length,
      2,
    );
    const read = new older.TableBatch();
    read.retrieveEntity("p", "2");
    assert.equal((await execute(table.tableName, read))[0].entity.Big._, "7");
  },
};

async function main() {
  for (const [name, check] of Object.entries(contract)) {
    const table = tables.TableClient.fromConnectionString(connectionString, name, options);
    await table.createTable();
    await check(table);
    await table.deleteTable();
    console.log(name);
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
