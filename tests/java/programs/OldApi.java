import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.*;
import org.apache.hadoop.mapred.lib.LongSumReducer;

/** Counts words by first letter, in two reducers, with the API of Hadoop 1. */
public class OldApi extends MapReduceBase implements Mapper<LongWritable, Text, Text, LongWritable> {
  public void map(LongWritable offset, Text line, OutputCollector<Text, LongWritable> out, Reporter reporter)
      throws IOException {
    for (String word : line.toString().split(" ")) {
      out.collect(new Text(word.substring(0, 1)), new LongWritable(1));
    }
  }

  public static void main(String[] args) throws Exception {
    JobConf conf = new JobConf(OldApi.class);
    conf.setJobName("first letters");
    conf.setMapperClass(OldApi.class);
    conf.setReducerClass(LongSumReducer.class);
    conf.setNumReduceTasks(2);
    conf.setOutputKeyClass(Text.class);
    conf.setOutputValueClass(LongWritable.class);
    FileInputFormat.setInputPaths(conf, new Path(args[0]));
    FileOutputFormat.setOutputPath(conf, new Path(args[1]));
    JobClient.runJob(conf);
  }
}
